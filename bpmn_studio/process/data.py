"""Data objects are drawn through references."""

from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.lanes import derived_id
from bpmn_studio.process.nodes import DataObjectNode, DataObjectReferenceNode, Node


def with_data_references(artifact: ProcessArtifact) -> ProcessArtifact:
    """Gives a reference to each data object of ours that has none, and to each association that names one directly."""
    everything = (*artifact.nodes, *artifact.data_objects)
    objects = {n.id: n for n in everything if isinstance(n, DataObjectNode) and n.origin != "imported"}
    if not objects:
        return artifact
    nodes = {node.id: node for node in artifact.nodes}
    taken = set(element_ids(artifact))
    added: list[DataObjectReferenceNode] = []

    def reference(data: DataObjectNode, beside: Node) -> str:
        known = (n for n in (*artifact.nodes, *added) if isinstance(n, DataObjectReferenceNode))
        place = {"parent_id": beside.parent_id, "process_id": beside.process_id}
        found = next((n for n in known if n.data_object_ref == data.id and n.parent_id == beside.parent_id), None)
        if found is None:
            made = derived_id("Data", taken, data.id, beside.parent_id or "")
            found = DataObjectReferenceNode(id=made, label=data.label, data_object_ref=data.id).model_copy(update=place)
            added.append(found)
        return found.id

    associations = []
    for link in artifact.data_associations:
        for field, data_id, step_id in (
            ("source_ref", link.source_ref, link.target_ref),
            ("target_ref", link.target_ref, link.source_ref),
        ):
            if data_id in objects and step_id in nodes:
                link = link.model_copy(update={field: reference(objects[data_id], nodes[step_id])})
        associations.append(link)
    shown = {n.data_object_ref for n in (*artifact.nodes, *added) if isinstance(n, DataObjectReferenceNode)}
    for data in objects.values():
        if data.id not in shown:
            reference(data, data)
    return artifact.model_copy(update={"nodes": [*artifact.nodes, *added], "data_associations": associations})
