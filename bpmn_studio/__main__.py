"""`python -m bpmn_studio` is the `bpmn-studio` command."""

from bpmn_studio.cli.main import main

main()
