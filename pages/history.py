"""The turns of one interview, and any two of its versions side by side."""

from bpmn_studio.ui.app import show

show("history")
