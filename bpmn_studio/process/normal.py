"""The form in which an artifact is drawn and written."""

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.data import with_data_references
from bpmn_studio.process.lanes import with_lanes


def normalised(artifact: ProcessArtifact) -> ProcessArtifact:
    """With the lanes, pool and data references that the specification's fields only imply. Idempotent."""
    return with_data_references(with_lanes(artifact))
