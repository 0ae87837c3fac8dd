"""The documents and records that steps read and write."""

from typing import Literal

from bpmn_studio.base.text import capitalised, one_line
from bpmn_studio.language.folding import fold
from bpmn_studio.process.editing.draft import Draft
from bpmn_studio.process.nodes import DataObjectNode, DataObjectReferenceNode, DataStoreReferenceNode
from bpmn_studio.process.parts import DataAssociation
from bpmn_studio.process.update import refusal


def attach_data(
    draft: Draft, step_id: str, name: str, direction: Literal["input", "output"], *, is_store: bool = False
) -> None:
    """Each step gets a reference of its own, which keeps the dotted lines short. Equal names are one document."""
    name = capitalised(one_line(name))
    if not name:
        raise refusal("no_label")
    shape_id = None
    for link in (draft.data_links[key] for key in draft.data_links_of(step_id)):
        shape = draft.nodes.get(link.source_ref if link.association_type == "input" else link.target_ref)
        if shape and fold(shape.label) == fold(name):
            if link.association_type == direction:
                return
            shape_id = shape.id
    scope = draft.scope_of(step_id)
    if shape_id is None and is_store:
        shape_id = draft.add(DataStoreReferenceNode, "Store", scope, label=name).id
    elif shape_id is None:
        data_id = _data_object(draft, name, draft.nodes[step_id].process_id)
        shape_id = draft.add(DataObjectReferenceNode, "Data", scope, label=name, data_object_ref=data_id).id
    source, target = (shape_id, step_id) if direction == "input" else (step_id, shape_id)
    link = DataAssociation(
        id=draft.new_id("DataLink"), source_ref=source, target_ref=target, association_type=direction
    )
    draft.data_links[link.id] = link


def _data_object(draft: Draft, name: str, process_id: str | None) -> str:
    for data in draft.data_objects.values():
        if fold(data.label) == fold(name) and data.process_id == process_id and data.parent_id is None:
            return data.id
    data = DataObjectNode(id=draft.new_id("DataObject"), label=name, process_id=process_id, origin=draft.source.origin)
    draft.data_objects[data.id] = data
    return data.id


def follow_label(draft: Draft, key: str, old_label: str) -> None:
    """A renamed document stands for the data of that name. Where other steps show it, it keeps its old one."""
    shape = draft.nodes[key]
    if not isinstance(shape, DataObjectReferenceNode):
        return
    data = draft.data_objects.get(shape.data_object_ref or "")
    if data is None or fold(data.label) != fold(old_label):
        return
    if sum(getattr(node, "data_object_ref", None) == data.id for node in draft.nodes.values()) == 1:
        draft.data_objects[data.id] = data.model_copy(update={"label": shape.label})
    elif data.origin != "imported":
        draft.change(key, data_object_ref=_data_object(draft, shape.label, shape.process_id))
