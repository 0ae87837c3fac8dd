"""What the linker is told of each clause, each unit, and each pair of them."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bpmn_studio.analyst.embedded.codes import ASKED
from bpmn_studio.analyst.embedded.tagging.encoder import WIDTH, Encoder, Floats
from bpmn_studio.analyst.embedded.tagging.windows import block_kind, opening
from bpmn_studio.analyst.embedded.units import KINDS, Clause, Scene
from bpmn_studio.language.folding import fold
from bpmn_studio.language.stems import content_words, has_negation, numbers, stems

OF_CLAUSE, OF_ELEMENT, OF_PAIR = 15 + len(ASKED), 10 + len(KINDS), 37
REACHES = (-150, -70, -35, -18, -9, -4, 0, 1, 5, 12, 30)
RANKS = 9
# A longer message is a story, whose clauses are matched with the process by their words alone.
_MOST_CLAUSES_WEIGHED = 14


def features(scene: Scene, encoder: Encoder) -> dict[str, NDArray[np.generic]]:
    words = np.arange(len(scene.text.words))
    firsts = np.array([clause.first for clause in scene.clauses])
    actions = np.array([(clause.one("action") or clause).first for clause in scene.clauses])
    return {
        "firsts": firsts,
        "owners": np.searchsorted(firsts, words, side="right") - 1,
        "clauses": np.array([_of_clause(scene, clause) for clause in scene.clauses], dtype=np.float32),
        "elements": _of_elements(scene),
        "pairs": _of_pairs(scene, encoder),
        "reaches": np.searchsorted(REACHES, words[None] - actions[:, None], side="right"),
        "doer_ranks": _ranks(scene, "doer"),
        "thing_ranks": _ranks(scene, "object"),
    }


def _one_hot(index: int, size: int) -> list[bool]:
    return [index == other for other in range(size)]


def _of_clause(scene: Scene, clause: Clause) -> list[bool]:
    text = scene.text
    return [
        *_one_hot(block_kind(text, clause.first), 6),
        *_one_hot(opening(text, clause.first) - 1, 3),
        *_one_hot(ASKED.index(scene.asked), len(ASKED)),
        bool(scene.known),
        clause.block == 0,
        clause.block == len(text.blocks) - 1,
        len(text.blocks) > 1,
        len(scene.clauses) > _MOST_CLAUSES_WEIGHED,
        text.blocks[clause.block].number[-1:].isalpha(),
    ]


def _of_elements(scene: Scene) -> Floats:
    last = max((element.number for element in scene.elements), default=0)
    rows = [
        [
            *_one_hot(KINDS.index(element.kind), len(KINDS)),
            *_one_hot(element.number - 1, 4),
            *_one_hot(last - element.number if element.number else -1, 2),
            unit == scene.subject,
            fold(element.answer) in ("yes", "si"),
            fold(element.answer) == "no",
            bool(numbers(element.text)),
        ]
        for unit, element in enumerate(scene.elements)
    ]
    return np.array(rows, dtype=np.float32).reshape(-1, OF_ELEMENT)


def _shared(ours: Sequence[Iterable[str]], theirs: Sequence[Iterable[str]], *, by_rarity: bool = False) -> Floats:
    """How many keys each of ours has in common with each of theirs."""
    columns = {key: index for index, key in enumerate(sorted({key for keys in ours for key in keys}))}
    tables = [np.zeros((len(side), len(columns)), dtype=np.float32) for side in (ours, theirs)]
    for table, side in zip(tables, (ours, theirs), strict=True):
        for row, keys in enumerate(side):
            table[row, [columns[key] for key in keys if key in columns]] = 1
    weights = 1 / np.maximum(1, tables[1].sum(axis=0)) if by_rarity else np.float32(1)
    return (tables[0] * weights) @ tables[1].T


def _of_pairs(scene: Scene, encoder: Encoder) -> Floats:
    elements, clauses = scene.elements, scene.clauses
    said, units = [clause.text for clause in clauses], [*(e.text for e in elements), *(c.text for c in clauses)]
    ours, theirs = [stems(text) for text in said], [stems(text) for text in units]
    verbs = [*(e.label.partition(" ")[0] for e in elements), *(c.words("action") for c in clauses)]
    roles = [*(e.role for e in elements), *(c.words("doer") for c in clauses)]
    markers = [scene.text.blocks[clause.block].number for clause in clauses]
    counts = [
        *(str(e.number or "") for e in elements),
        *(m or _inline_number(t) for m, t in zip(markers, said, strict=True)),
    ]
    is_other = ~np.eye(len(clauses), len(units), scene.known, dtype=bool)
    common = _shared(ours, theirs)
    sizes = np.maximum(1, [len(keys) for keys in theirs])
    graded = [
        common / sizes,
        np.minimum(2, _shared(ours, theirs, by_rarity=True)) / 2,
        *np.pad(_of_meanings(scene, encoder), ((0, 0), (0, 0), (0, len(clauses)))),
    ]
    graded = [table * is_other for table in graded]
    negated = np.array([has_negation(text) for text in units])
    tables = [
        *graded,
        *(np.where(table > 0, np.exp(8 * (table - table.max(axis=1, keepdims=True))), 0) for table in graded),
        common / sizes[scene.known :, None],
        _shared([content_words(text) for text in said], [content_words(text) for text in units]) / sizes,
        _shared(ours, [stems(verb) for verb in verbs]) > 0,
        _shared(ours, [stems(role) for role in roles]) / np.maximum(1, [len(stems(role)) for role in roles]),
        _shared([numbers(text) for text in said], [numbers(text) for text in units]) > 0,
        _shared([numbers(text) for text in said], [[count] for count in counts]),
        _shared([re.findall(r"^[\d.]*\d(?=\.?[a-z]|\.\d)", marker) for marker in markers], [[c] for c in counts]),
        negated[scene.known :, None] & ~negated,
        ~negated[scene.known :, None] & negated,
        *np.pad(_of_places(scene), ((0, 0), (0, 0), (scene.known, 0))),
    ]
    return np.stack([table * is_other for table in tables], axis=-1).astype(np.float32)


def _inline_number(text: str) -> str:
    found = re.match(r"(?:(?:step|paso|actividad|activity) )?(\d{1,2})\b", text.lower())
    return found[1] if found else ""


def _of_meanings(scene: Scene, encoder: Encoder) -> Floats:
    """For each clause and element: how alike are all the words, the marked words, single words, and the doers."""
    found = np.zeros((4, len(scene.clauses), scene.known), dtype=np.float32)
    if not scene.known or len(scene.clauses) > _MOST_CLAUSES_WEIGHED:
        return found

    def vectors(phrases: Iterable[str]) -> Floats:
        rows = [encoder.meaning(phrase) if phrase else np.zeros(WIDTH) for phrase in phrases]
        return np.array(rows or [np.zeros(WIDTH)], dtype=np.float32)

    labels, roles = vectors(e.text for e in scene.elements), vectors(e.role for e in scene.elements)
    label_words = [vectors(content_words(element.text)[:8]) for element in scene.elements]
    for row, clause in enumerate(scene.clauses):
        marked = " ".join(span.text for span in clause.spans if span.kind not in ("doer", "pointer"))
        words = vectors(content_words(clause.text)[:16])
        found[:2, row] = vectors([clause.text, marked or clause.text]) @ labels.T
        nearest = [(own @ words.T).max(axis=1) ** 2 for own in label_words]
        found[2, row] = [(each.mean() + each.max()) / 2 for each in nearest]
        found[3, row] = roles @ vectors([clause.words("doer")])[0]
    return found


def _of_places(scene: Scene) -> NDArray[np.bool_]:
    """For each two clauses: how they lie in the text."""
    text, clauses = scene.text, scene.clauses
    blocks = [text.blocks[clause.block] for clause in clauses]

    def gap(values: Sequence[int]) -> NDArray[np.int64]:
        return np.subtract.outer(np.array(values), np.array(values))  # type: ignore[no-any-return]

    apart, sentences = gap(range(len(clauses))), gap([clause.sentence for clause in clauses])
    paragraphs, deeper = gap([clause.block for clause in clauses]), gap([block.depth for block in blocks])
    headings = gap(np.cumsum([block.is_heading for block in blocks]).tolist())
    outermost = gap(
        np.cumsum([opening(text, c.first) == 3 and not b.depth for c, b in zip(clauses, blocks, strict=True)]).tolist()
    )
    return np.array(
        [
            *(apart > 0, apart == 1, apart == -1, np.abs(apart) <= 3, np.abs(apart) <= 7, np.abs(apart) <= 15),
            *(sentences == 0, np.abs(sentences) == 1, paragraphs == 0, np.abs(paragraphs) == 1),
            *(deeper > 0, deeper < 0, headings == 0, outermost == 0),
            np.broadcast_to([bool(clause.one("action")) for clause in clauses], apart.shape),
            np.broadcast_to([bool(clause.one("value")) for clause in clauses], apart.shape),
        ]
    )


def _ranks(scene: Scene, kind: str) -> NDArray[np.int64]:
    """For each clause and word: is the word in a span of the clause's own (1), the last before it (2), and so on."""
    ranks = np.zeros((len(scene.clauses), len(scene.text.words)), dtype=np.int64)
    spans = [span for clause in scene.clauses for span in clause.all(kind) if len(span.text) > 4 or span.text.isupper()]
    starts = np.array([span.first for span in spans])
    before = np.searchsorted(starts, [clause.first for clause in scene.clauses])
    upto = np.searchsorted(starts, [clause.end for clause in scene.clauses])
    for index, span in enumerate(spans):
        earlier, later = np.minimum(1 + before - index, 6), np.minimum(7 + index - upto, 8)
        ranks[:, span.first : span.end] = np.where(index < before, earlier, np.where(index < upto, 1, later))[:, None]
    return ranks
