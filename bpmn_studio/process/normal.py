"""The form in which an artifact is drawn and written."""

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.data import with_data_references
from bpmn_studio.process.integrity import ELEMENT_LISTS, element_ids
from bpmn_studio.process.lanes import derived_id, with_lanes


def normalised(artifact: ProcessArtifact) -> ProcessArtifact:
    """With the lanes, pool and data references that the specification's fields only imply. Idempotent."""
    return with_data_references(with_lanes(artifact))


def with_unique_ids(artifact: ProcessArtifact) -> ProcessArtifact:
    """An id that is used twice stays with the first element, and so do the references to it. Edits need this."""
    taken, seen = set(element_ids(artifact)), {artifact.process_id}
    lists = {}
    for name in ELEMENT_LISTS:
        lists[name] = elements = list(getattr(artifact, name))
        for index, element in enumerate(elements):
            if element.id in seen:
                elements[index] = element.model_copy(update={"id": derived_id("Twin", taken, element.id)})
            seen.add(element.id)
    return artifact.model_copy(update=lists)
