"""Opens BPMN Studio, installing what it needs first. Arguments go to the `bpmn-studio` command."""

import sys
from pathlib import Path

from environment import PYTHON, prepare, run

if __name__ == "__main__":
    prepare()
    sys.exit(run(PYTHON, "-m", "bpmn_studio", *sys.argv[1:], folder=Path.cwd()))
