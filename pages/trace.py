"""How each turn of one interview ran."""

from bpmn_studio.ui.app import show

show("trace")
