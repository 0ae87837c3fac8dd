"""One diagram as SVG groups, in the order in which they must be painted."""

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import one_line
from bpmn_studio.diagram.geometry import Rect, around, longest_stretch_middle, spanning
from bpmn_studio.diagram.notation import marks, shapes
from bpmn_studio.diagram.notation.connections import Decoration, draw_link, route_label_box
from bpmn_studio.diagram.notation.pen import safe
from bpmn_studio.diagram.overlay import Overlay
from bpmn_studio.diagram.scene import Link, Scene
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.nodes import ActivityNode, DataObjectNode, GatewayNode, GroupNode
from bpmn_studio.process.positions import Diagram, Shape


class Drawing:
    def __init__(self, scene: Scene, diagram: Diagram, overlay: Overlay, language: Language) -> None:
        self._scene, self._overlay, self._language = scene, overlay, language
        artifact = scene.artifact
        self._shapes = {
            k: s for k, s in diagram.shapes.items() if k in scene.nodes or k in scene.pools or k in scene.lanes
        }
        # A flow that lacks an end is still drawn where its file had it.
        self._links = {
            e.id: Link(e.id, "SequenceFlow", e.source_id, e.target_id, e.condition or "") for e in artifact.edges
        }
        self._links |= scene.links
        self._routes = {k: r for k, r in diagram.routes.items() if k in self._links and len(r.points) > 1}
        objects = [node for node in (*artifact.data_objects, *artifact.nodes) if isinstance(node, DataObjectNode)]
        self._collections = {node.id for node in objects if node.is_collection}
        self._decorations: dict[str, Decoration] = {d.id: "one" for d in artifact.data_associations}
        self._decorations |= {a.id: a.direction for a in artifact.associations if a.direction != "none"}
        for edge in artifact.edges:
            if edge.is_default:
                self._decorations[edge.id] = "default"
            elif isinstance(scene.nodes.get(edge.source_id), ActivityNode) and (
                edge.expression or (edge.condition and edge.origin != "imported")
            ):
                self._decorations[edge.id] = "conditional"

    def extent(self) -> Rect:
        scene = self._scene
        boxes = [
            *self._shapes.values(),
            *(shapes.label_box(scene.nodes[k], s) for k, s in self._shapes.items() if k in scene.nodes),
            *(route_label_box(self._links[key], route) for key, route in self._routes.items()),
        ]
        return around([*(Rect.of(box) for box in boxes if box), *(spanning(r.points) for r in self._routes.values())])

    def markup(self, *, bands_on_top: bool) -> str:
        """With the name bands on top, a page can slide them over the rest to keep them in sight."""
        scene, drawn = self._scene, self._shapes
        by_size = sorted(drawn, key=lambda key: (key not in scene.pools, -drawn[key].width * drawn[key].height))
        frames = [key for key in by_size if key not in scene.nodes or drawn[key].is_expanded]
        behind = dict.fromkeys([*frames, *(key for key in by_size if isinstance(scene.nodes.get(key), GroupNode))])
        solids = sorted((key for key in scene.nodes if key in drawn and key not in behind), key=scene.host.__contains__)
        front = [*map(self._link, self._routes), *map(self._shape, solids)]
        bands = [self._band(key) for key in frames if key not in scene.nodes]
        return "".join([*map(self._shape, behind), *(front + bands if bands_on_top else bands + front)])

    def _band(self, key: str) -> str:
        lane, name = self._scene.lanes.get(key), self._name(key)
        if self._is_black_box(key) or (lane and not name.strip()):
            return ""
        band = shapes.draw_band(name, self._shapes[key], self._look(key), is_pool=not lane)
        classes = "bpmn-band is-inner" if lane and lane.sub_process_id else "bpmn-band"
        return f'<g class="{classes}" data-band-of="{safe(key)}">{band}</g>'

    def _name(self, key: str) -> str:
        scene = self._scene
        if key in scene.nodes or key in self._links:
            return (scene.nodes.get(key) or self._links[key]).label
        return (scene.pools.get(key) or scene.lanes[key]).name

    def _look(self, key: str) -> shapes.Look:
        return shapes.look_of(self._scene.nodes.get(key), self._shapes[key], key in self._overlay.assumed)

    def _is_black_box(self, key: str) -> bool:
        scene = self._scene
        if key not in scene.pools:
            return False
        participant = scene.participant_of(key)
        inside = (*scene.members.get(participant, ()), *scene.lanes_in.get(participant, ()))
        return not any(member in self._shapes for member in inside)

    def _has_content(self, key: str, shape: Shape) -> bool:
        """Told from the picture, since an expanded call activity holds another process's shapes."""
        area = Rect.of(shape)
        return bool(shape.is_expanded) and any(k != key and area.encloses(Rect.of(s)) for k, s in self._shapes.items())

    def _shape(self, key: str) -> str:
        scene, shape, look = self._scene, self._shapes[key], self._look(key)
        node, pool, rect = scene.nodes.get(key), scene.pools.get(key), Rect.of(shape)
        if node:
            is_collection = (
                getattr(node, "is_collection", False) or getattr(node, "data_object_ref", "") in self._collections
            )
            body = shapes.draw_node(
                node, shape, look, has_content=self._has_content(key, shape), is_collection=is_collection
            )
        elif pool and self._is_black_box(key):
            body = shapes.draw_black_box(pool.name, shape, look, is_multiple=pool.is_multiple)
        else:
            body = shapes.draw_frame(shape, look, is_pool=bool(pool), is_multiple=bool(pool and pool.is_multiple))
        halo = marks.shape_halo(node, rect if node else rect.grown(-8), self._overlay.states(key))
        events = [self._shapes[event] for event in scene.boundaries.get(key, ()) if event in self._shapes]
        corner = rect if node else rect.grown(-14)._replace(left=rect.left + 74)
        is_taken = bool(events) and all(event.y < rect.top for event in events)
        badges = marks.badges(key, corner, self._overlay, is_shape=True, top_is_taken=is_taken)
        kind = node.type if node else "Pool" if pool else "Lane"
        return self._group(key, kind, "bpmn-shape", (halo + body if node else body + halo) + badges)

    def _link(self, key: str) -> str:
        link, route, overlay = self._links[key], self._routes[key], self._overlay
        body = draw_link(link, route, self._decorations.get(key, ""), key in overlay.assumed)
        middle = Rect.centred(*longest_stretch_middle(route.points), 0, 0)
        content = (
            marks.route_halo(route.points, overlay.states(key))
            + body
            + marks.badges(key, middle, overlay, is_shape=False)
        )
        return self._group(key, link.kind, "bpmn-connection", content)

    def _group(self, key: str, kind: str, family: str, content: str) -> str:
        states, node = self._overlay.states(key), self._scene.nodes.get(key)
        classes = " ".join(["bpmn-element", family, *(f"is-{state}" for state in states)])
        noun = say(f"diagram.kind.{node.gateway_type if isinstance(node, GatewayNode) else kind}", self._language)
        title = f"{noun}: {name}" if (name := one_line(self._name(key))) else noun
        remarks = [say(f"diagram.state.{state}", self._language) for state in states]
        remarks += [say("diagram.state.finding", self._language)] * (key in self._overlay.findings)
        title += f" ({', '.join(remarks)})" if remarks else ""
        faded = ' opacity="0.55"' if "removed" in states else ""
        opening = f'<g data-id="{safe(key)}" data-kind="{kind}" class="{classes}"{faded}>'
        return f"{opening}<title>{safe(title)}</title>{content}</g>"
