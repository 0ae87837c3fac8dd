"""Which diagrams there are, and what each one shows."""

from dataclasses import dataclass, field

from bpmn_studio.diagram.pinned.stamps import has_new_place
from bpmn_studio.diagram.scene import Scene
from bpmn_studio.process.integrity import element_ids
from bpmn_studio.process.lanes import derived_id
from bpmn_studio.process.nodes import SubProcessNode
from bpmn_studio.process.positions import Diagram


@dataclass(eq=False)
class Sheet:
    """`scopes` is one collapsed sub-process, or participants. `is_kept` if its positions must be respected."""

    previous: Diagram
    is_kept: bool = False
    scopes: list[str] = field(default_factory=list)


def sheets_of(scene: Scene, *, fresh: bool) -> list[Sheet]:
    """The earlier diagrams that still have something to show, then new ones for all that has none."""
    artifact = scene.artifact
    sheets = [Sheet(d, not fresh and any(s.pinned for s in d.shapes.values())) for d in artifact.diagrams]
    taken = {diagram.id for diagram in artifact.diagrams}

    def new_sheet(scope_id: str, name: str = "") -> Sheet:
        taken.update(element_ids(artifact))
        sheets.append(Sheet(Diagram(id=derived_id("Diagram", taken, scope_id), name=name)))
        return sheets[-1]

    upper = [sheet for sheet in sheets if sheet.previous.subject_id not in scene.nodes]
    names = {other.id: other.name for other in artifact.other_processes}
    for party in _parties(scene):
        showing = {p: [sheet for sheet in upper if _shows(scene, sheet.previous, p)] for p in party}
        homes = [sheet for found in showing.values() for sheet in found]
        is_alone = len(party) == 1 and party[0] not in scene.pool_of
        if is_alone:
            homes = [sheet for sheet in homes if sheet.is_kept or not sheet.scopes]
        if not homes and (not is_alone or party[0] == artifact.process_id):
            homes = [sheet for sheet in upper if not sheet.scopes or not is_alone][:1]
        if not homes:
            homes = [new_sheet(party[0], names.get(party[0], "") if is_alone else "")]
            upper += homes
        for participant, found in showing.items():
            for sheet in [sheet for sheet in found if sheet.is_kept] or homes[:1]:
                sheet.scopes.append(participant)

    drawn = {
        key
        for sheet in sheets
        if sheet.is_kept
        for key, shape in sheet.previous.shapes.items()
        if not has_new_place(scene, key, shape)
    }
    for node in scene.nodes.values():
        if isinstance(node, SubProcessNode):
            own = [sheet for sheet in sheets if sheet.previous.subject_id == node.id]
            is_untouched = node.id in drawn
            needs_own = not scene.is_open(node.id) and bool(members := scene.members.get(node.id))
            if kept := [sheet for sheet in own if sheet.is_kept and (needs_own or is_untouched)]:
                for sheet in kept:
                    sheet.scopes.append(node.id)
            elif needs_own and not (is_untouched and drawn.issuperset(members or ())):
                (own[0] if own else new_sheet(node.id, node.label)).scopes.append(node.id)
    used = [sheet for sheet in sheets if sheet.scopes or _is_imported_blank(sheet, fresh)]
    return used or [sheets[0] if sheets else new_sheet(artifact.process_id)]


def subject_of(scene: Scene, sheet: Sheet) -> str | None:
    if len(sheet.scopes) != 1:
        return sheet.previous.subject_id if not sheet.scopes else None
    (scope_id,) = sheet.scopes
    if scope_id in scene.pool_of or scope_id in scene.pools:
        return (
            sheet.previous.subject_id
            if sheet.is_kept
            and scene.frame_of(scope_id) not in sheet.previous.shapes
            and scene.pools[scene.frame_of(scope_id) or ""].origin == "imported"
            else None
        )
    if sheet.is_kept or (sheet.previous.shapes and sheet.previous.subject_id in (None, scope_id)):
        return sheet.previous.subject_id
    return None if scope_id == scene.artifact.process_id and not scene.pools else scope_id


def _is_imported_blank(sheet: Sheet, fresh: bool) -> bool:
    """Some tools save an empty diagram for every empty sub-process."""
    return not fresh and not sheet.previous.shapes and sheet.previous.subject_id is not None


def _shows(scene: Scene, diagram: Diagram, participant: str) -> bool:
    keys = (scene.frame_of(participant), *scene.lanes_in.get(participant, ()), *scene.members.get(participant, ()))
    flow_keys = [key for key in keys if key and not scene.is_satellite(key)] or keys
    return diagram.subject_id == participant or any(key in diagram.shapes for key in flow_keys)


def _parties(scene: Scene) -> list[list[str]]:
    """The participants, in groups that messages tie together. Groups with pools come first."""
    participants = [p for p in scene.processes if scene.members.get(p) or scene.lanes_in.get(p) or p in scene.pool_of]
    party_of = {p: [p] for p in (*participants, *map(scene.participant_of, scene.pools))}
    for link in scene.links.values():
        ends = [
            scene.participant_of(end) for end in (link.source, link.target) if end in scene.nodes or end in scene.pools
        ]
        if len(ends) == 2 and (first := party_of[ends[0]]) is not (second := party_of[ends[1]]):
            first += second
            party_of.update(dict.fromkeys(second, first))
    parties = {id(party): [p for p in party_of if party_of[p] is party] for party in party_of.values()}
    return sorted(parties.values(), key=lambda party: len(party) == 1 and party[0] not in scene.pool_of)
