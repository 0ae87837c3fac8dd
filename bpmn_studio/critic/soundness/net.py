"""A process as places that hold tokens and junctions that move them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Join = Literal["one", "all", "some"]
Split = Literal["one", "all", "some", "listed"]


@dataclass(eq=False, slots=True)
class Place:
    """A flow, or a whole sound region that has been folded into one.

    `trail` is one way through it, as ids. `steps` are all the steps that can run once it holds a token.
    `scopes` are the process and sub-processes around it; a message has none.
    """

    source: Junction | None
    target: Junction
    scopes: tuple[str, ...]
    trail: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    bit: int = 0


@dataclass(frozen=True, slots=True)
class Escape:
    """A boundary event of a sub-process. One that does not interrupt marks `spent`, and so fires once a run."""

    outs: list[Place]
    spent: Place | None


@dataclass(eq=False, slots=True)
class Junction:
    """Takes tokens from one, all or some of `ins`, and puts them on one, all or some of `outs`, or on one of `ways`."""

    id: str
    join: Join = "one"
    split: Split = "all"
    ins: list[Place] = field(default_factory=list)
    outs: list[Place] = field(default_factory=list)
    ways: list[list[Place]] = field(default_factory=list)
    default: Place | None = None
    is_step: bool = False
    hears: list[Place] = field(default_factory=list)
    sends: list[Place] = field(default_factory=list)
    interruptions: list[list[Place]] = field(default_factory=list)
    """The ways out that stay open to a step while its message has not come."""
    opened_by_message: bool = False
    is_race: bool = False
    """An event-based gateway: it can only choose an event whose message has come."""
    terminates: str | None = None
    completes: str | None = None
    """The sub-process that has to be empty before this junction fires."""
    escapes: list[Escape] = field(default_factory=list)

    @property
    def is_local(self) -> bool:
        """Whether firing it changes nothing but its own flows."""
        return not (self.hears or self.sends or self.is_race or self.terminates or self.completes)


@dataclass
class Net:
    """`first` holds the tokens at the outset. `sink` swallows those of every plain end."""

    junctions: list[Junction] = field(default_factory=list)
    first: list[Place] = field(default_factory=list)
    sink: Junction = field(default_factory=lambda: Junction(""))

    def add(self, junction: Junction) -> Junction:
        self.junctions.append(junction)
        return junction

    def places(self) -> list[Place]:
        found = list(self.first)
        for junction in self.junctions:
            found += [*junction.outs, *junction.sends, *(e.spent for e in junction.escapes if e.spent)]
        return found


def connect(source: Junction, target: Junction, scopes: tuple[str, ...], *trail: str) -> Place:
    place = Place(source, target, scopes, list(trail))
    source.outs.append(place)
    target.ins.append(place)
    return place
