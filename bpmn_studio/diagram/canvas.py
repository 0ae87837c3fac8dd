"""A drawing while it is being worked on."""

from dataclasses import dataclass, field

from bpmn_studio.diagram.geometry import Rect, around, spanning
from bpmn_studio.process.positions import Diagram, Point, Route, Shape


@dataclass
class Canvas:
    rects: dict[str, Rect] = field(default_factory=dict)
    routes: dict[str, list[Point]] = field(default_factory=dict)
    labels: dict[str, Rect] = field(default_factory=dict)
    # Saved routes of flows that lack an end. They are never rerouted, only stretched.
    strays: dict[str, list[Point]] = field(default_factory=dict)
    # The shapes that are drawn with their content inside them.
    opened: set[str] = field(default_factory=set)
    # The pools and lanes that run from top to bottom.
    upright: set[str] = field(default_factory=set)
    # The route that placing has left room for, from centre to centre.
    plans: dict[str, list[Point]] = field(default_factory=dict)

    @staticmethod
    def of(diagram: Diagram) -> "Canvas":
        parts: dict[str, Shape | Route] = {**diagram.shapes, **diagram.routes}
        return Canvas(
            rects={key: Rect.of(shape) for key, shape in diagram.shapes.items()},
            routes={key: [*route.points] for key, route in diagram.routes.items() if len(route.points) > 1},
            labels={key: Rect.of(part.label) for key, part in parts.items() if part.label},
            opened={key for key, shape in diagram.shapes.items() if shape.is_expanded},
            upright={key for key, shape in diagram.shapes.items() if shape.is_vertical},
        )

    def paste(self, other: "Canvas", dx: float, dy: float) -> None:
        for mine, theirs in ((self.rects, other.rects), (self.labels, other.labels)):
            mine.update((key, rect.moved(dx, dy)) for key, rect in theirs.items())
        for lines, others in ((self.routes, other.routes), (self.plans, other.plans)):
            lines.update((key, [(x + dx, y + dy) for x, y in points]) for key, points in others.items())
        self.opened |= other.opened

    def extent(self) -> Rect:
        return around([*self.rects.values(), *self.labels.values(), *map(spanning, self.routes.values())])

    def transpose(self) -> None:
        """Swaps x and y, so that a diagram that runs downwards can be treated like any other."""
        for rects in (self.rects, self.labels):
            rects.update({key: rect.transposed() for key, rect in rects.items()})
        for lines in (self.routes, self.strays):
            lines.update({key: [(y, x) for x, y in points] for key, points in lines.items()})
