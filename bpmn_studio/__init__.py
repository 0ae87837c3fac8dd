"""BPMN Studio: from an interview to a BPMN 2.0 diagram. The way in is `bpmn_studio.studio.Studio`."""
