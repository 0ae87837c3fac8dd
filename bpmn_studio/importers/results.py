"""What reading a file gives."""

from dataclasses import dataclass, field

from bpmn_studio.language.directions import Directions
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import Note
from bpmn_studio.process.parts import FrontMatter


@dataclass(frozen=True)
class Part:
    """`place` is the page, paragraph or time, in words."""

    text: str
    place: str


@dataclass(frozen=True)
class Detail:
    """What a table beside the text says of one of its steps."""

    step: str
    role: str
    notes: list[Note]


@dataclass(frozen=True)
class Item:
    """A step of a numbered procedure, or text between steps. `work` is what is done in every case."""

    number: str
    work: str
    directions: Directions
    text: str


@dataclass(frozen=True)
class Document:
    """Prose. `parts` is the text that may hold steps, in pieces for the analyst, and `passages` is all of it.

    `long_parts` is `parts` cut as long as a chat message may be, for an analyst that pays nothing for its length.
    Where numbered steps jump to each other, `work_parts` is `long_parts` without the jumps, and `items` has them.
    """

    title: str
    front_matter: FrontMatter
    parts: list[Part]
    passages: list[Part]
    oddities: list[str] = field(default_factory=list)
    long_parts: list[Part] = field(default_factory=list)
    details: list[Detail] = field(default_factory=list)
    work_parts: list[Part] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)


@dataclass(frozen=True)
class PageSet:
    """The pages of a drawing that make one process, counted from 1."""

    name: str
    numbers: list[int]


@dataclass(frozen=True)
class Model:
    """A process that was read without any analyst.

    `is_revision`: it is from the studio's own document, perhaps edited. `page_sets` are those of a drawing.
    """

    artifact: ProcessArtifact
    oddities: list[str] = field(default_factory=list)
    is_revision: bool = False
    page_sets: list[PageSet] = field(default_factory=list)
