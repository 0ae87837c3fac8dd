"""Every interview that the user may open."""

from bpmn_studio.ui.app import show

show("library")
