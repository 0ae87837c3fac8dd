"""What the phases of placing hand to each other.

A *level* is what is placed in one go: the inside of a sub-process, or all the pools of a diagram. It is a
stack of *bands* (the innermost lanes). Shapes that lie on one straight line form a *track*, and tracks are
joined by vertical *risers*. A crossing is a riser that passes a track, so the order of the tracks decides them all.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.diagram.scene import Link

ABOVE, BELOW = -1, 1


@dataclass(eq=False, slots=True)
class Cell:
    """A shape of the level, with its boundary events and whatever is inside it."""

    id: str
    kind: Literal["activity", "event", "gateway", "satellite"]
    scope: str
    band: int
    width: float
    height: float
    label_width: float = 0
    label_height: float = 0
    content: Canvas | None = None
    # Each boundary event's distance from the centre, and the edge on which it sits.
    boundaries: dict[str, tuple[float, int]] = field(default_factory=dict)
    ins: list["Arc"] = field(default_factory=list)
    outs: list["Arc"] = field(default_factory=list)
    is_grouped: bool = False
    is_main: bool = False
    is_returning: bool = False
    x: float = 0
    # How far the shape or its label extends to either side of the centre.
    reach: float = 0


@dataclass(eq=False, slots=True)
class Arc:
    """A flow between two cells."""

    link: Link
    source: Cell
    target: Cell
    label_width: float = 0
    label_height: float = 0
    is_back: bool = False
    is_straight: bool = False
    # It joins two lines in their middle, so it may run straight up or down.
    is_upright: bool = False

    @property
    def is_exception(self) -> bool:
        return self.link.source in self.source.boundaries

    @property
    def start_x(self) -> float:
        return self.source.x + self.source.boundaries.get(self.link.source, (0, 0))[0]


class Spot(NamedTuple):
    """Where a link meets a cell: at its centre, or off it for a boundary event or a step inside it."""

    cell: Cell
    offset: float

    @property
    def x(self) -> float:
        return self.cell.x + self.offset


class Piece(NamedTuple):
    """A stretch of a track, and the room that it needs above and below its line."""

    left: float
    right: float
    up: float
    down: float


@dataclass(eq=False, slots=True)
class Track:
    cells: list[Cell]
    # A track with no cells is a detour, and may run in any band between its ends.
    first_band: int
    last_band: int
    left: float
    right: float
    side: int = BELOW
    weight: float = 1
    risers: list["Riser"] = field(default_factory=list)
    # The risers that share their cell with another, or that start at a boundary event.
    contested: list["Riser"] = field(default_factory=list)
    lines: list[Piece] = field(default_factory=list)
    is_spine: bool = False
    # The whole part is the band, and the fraction orders the tracks within it.
    rank: float | None = None
    y: float = 0


class Riser(NamedTuple):
    """A vertical from a track to another, or out of the level at `far_rank`."""

    x: float
    other: Track | None
    far_rank: float = 0
    weight: float = 1
    # The gateway or boundary event at this end, whose corners are few.
    cell: Cell | None = None
    is_outgoing: bool = False
    wanted_side: int = 0


class Plan(NamedTuple):
    """A route as the x of each point, and the track that gives its y."""

    link: Link
    stops: list[tuple[float, Track]]
