"""Where things are drawn, in BPMN's diagram coordinates: pixels, with y growing downwards."""

from typing import Annotated

from pydantic import Field

from bpmn_studio.process.nodes import Text, Value

Point = tuple[float, float]
_DRAWN_FOR = "A digest of the element as it was when drawn, by which the layout notices that it has changed."
Colour = Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]


class Box(Value):
    x: float
    y: float
    width: float
    height: float


class Shape(Box):
    label: Box | None = None
    pinned: bool = Field(default=False, description="Imported or dragged, as opposed to placed by the layout.")
    is_vertical: bool = Field(default=False, description="For pools and lanes.")
    is_expanded: bool | None = Field(default=None, description="For sub-processes and call activities.")
    fill: Colour | None = None
    stroke: Colour | None = None
    drawn_for: str | None = Field(default=None, description=_DRAWN_FOR)


class Route(Value):
    points: list[Point]
    label: Box | None = None
    pinned: bool = False
    stroke: Colour | None = None
    drawn_for: str | None = Field(default=None, description=_DRAWN_FOR)


class Diagram(Value):
    """One drawing. Shapes and routes are keyed by the id of the element that they show."""

    id: Text
    name: Text = ""
    subject_id: Text | None = Field(
        default=None, description="The process or sub-process that is shown. Left out when it is all the pools."
    )
    shapes: dict[str, Shape] = {}
    routes: dict[str, Route] = {}
