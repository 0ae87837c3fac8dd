"""Makes the project's virtual environment, `.venv`, with nothing but Python's standard library.

python scripts/environment.py [EXTRA...]
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_OLDEST_PYTHON = (3, 11)


def run(*command: object, folder: Path = ROOT) -> int:
    try:
        return subprocess.call([str(part) for part in command], cwd=folder)
    except KeyboardInterrupt:
        return 130


def prepare(*extras: str) -> None:
    """Installs again only when `pyproject.toml` has changed, or the folder has moved."""
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit("BPMN Studio needs Python 3.11 or newer: https://www.python.org/downloads/")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in ("app", *extras)]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text("ascii") == wanted for stamp in stamps):
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    if not (PYTHON.exists() and _has_pip()) and run(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("Python could not make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv")
    project = f".[{','.join(extras)}]" if extras else "."
    if run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", project):
        sys.exit("The installation failed: see pip's message above. Check the network, and run this again.")
    for stamp in stamps:
        stamp.write_text(wanted, "ascii")


def _has_pip() -> bool:
    return subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True, check=False).returncode == 0


if __name__ == "__main__":
    prepare(*sys.argv[1:])
