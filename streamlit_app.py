"""BPMN Studio. Run it with `streamlit run streamlit_app.py`, or with `bpmn-studio`."""

from bpmn_studio.ui.app import show

show("interview")
