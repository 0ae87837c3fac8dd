"""The language, the theme and the analyst."""

from bpmn_studio.ui.app import show

show("settings")
