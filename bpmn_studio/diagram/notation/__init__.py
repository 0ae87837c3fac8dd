"""BPMN 2.0 notation as SVG."""
