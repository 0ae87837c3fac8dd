"""A sample as arrays: what the network is given, and what it should say."""

import re
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from bpmn_studio.analyst.embedded.codes import CODES, NOTHING, SPAN_TAGS, STORY, TRAITS
from bpmn_studio.analyst.embedded.tagging.encoder import Encoder
from bpmn_studio.analyst.embedded.tagging.features import features
from bpmn_studio.analyst.embedded.units import Clause, Scene
from bpmn_studio.language.folding import fold
from bpmn_studio.language.stems import stems
from training import links
from training.markup import Marked
from training.network import LONGEST_NAME
from training.oracle import Sample

IGNORED = -100
_PRONOUN = re.compile(
    r"(?:it|them|they|he|she|we|i|you|who|which|this|that|these|those|him|her|one|both|l[oae]s?|se|el|ell[ao]s?|yo|"
    r"nosotr[ao]s|usted|tu|vos|quien(?:es)?|que|es[oae]s?|est[oae]s?|(?:el|l[ao]s?) (?:cual(?:es)?|mism[ao]s?))"
)


@dataclass
class Example:
    """`pointed` lists, for each head, a clause and its right columns. `lengths` lists a word, a head and a length."""

    sample: Sample
    inputs: dict[str, Any]
    labels: np.ndarray
    codes: np.ndarray
    pointed: dict[str, list[tuple[int, list[int]]]]
    lengths: list[tuple[int, int, int]]


def example_of(sample: Sample, encoder: Encoder) -> Example:
    scene = sample.scene
    labels = np.array([[0, IGNORED, 0]] * len(scene.text.words))
    for clause in scene.clauses:
        labels[clause.first, 2] = 1
        for span in clause.spans:
            labels[span.first : span.end, 0] = SPAN_TAGS.index(f"I-{span.kind}")
            labels[span.first, 0] = SPAN_TAGS.index(f"B-{span.kind}")
            if span.kind in ("doer", "action", "object"):
                labels[span.first : span.end, 1] = TRAITS.index(span.trait)
    inputs = features(scene, encoder)
    compact = {"pairs": np.float16, "reaches": np.int8, "doer_ranks": np.int8, "thing_ranks": np.int8}
    inputs |= {name: inputs[name].astype(kind) for name, kind in compact.items()}
    codes = np.array([[code in lesson.codes for code in CODES] for lesson in sample.lessons])
    example = Example(sample, inputs, labels, codes, {"doers": [], "things": [], "lanes": []}, [])
    for row, (clause, marked) in enumerate(zip(scene.clauses, sample.message.marks, strict=True)):
        _add_names(example, row, clause, marked)
    return example


def _add_names(example: Example, row: int, clause: Clause, marked: Marked) -> None:
    scene, form = example.sample.scene, example.sample.document.form
    doer = marked.doer or clause.words("doer")
    lane = _lane(doer, scene)
    if scene.known and (form == "process" or lane is not None) and len(clause.all("doer")) < 2:
        example.pointed["lanes"].append((row, [NOTHING if lane is None else lane]))
    is_step = example.sample.scene.known + row in example.sample.state.tree.holder
    if not is_step or marked.code not in STORY or not clause.one("action"):
        return
    for index, (head, name) in enumerate((("doers", doer), ("things", marked.thing or clause.words("object")))):
        is_vague = not name or bool(_PRONOUN.fullmatch(fold(name)))
        places = [] if is_vague else links.mentions(name, scene.text)
        if places:
            example.pointed[head].append((row, [place[0] for place in places]))
            own = [place for place in places if clause.first <= place[0] < clause.end] or places
            example.lengths += [(place[0], index, min(len(place), LONGEST_NAME) - 1) for place in own[:3]]
        elif is_vague and form != "chat":
            example.pointed[head].append((row, [NOTHING]))


def _lane(doer: str, scene: Scene) -> int | None:
    lanes = [(unit, stems(element.label)) for unit, element in enumerate(scene.elements) if element.kind == "lane"]
    said = stems(doer)
    alike = [unit for unit, name in lanes if name == said] or [unit for unit, name in lanes if said < name]
    return alike[0] if said and len(alike) == 1 else None


def mistyped(words: list[str], random: Random) -> list[str]:
    """The same words from a more careless hand."""
    habit, slips = random.random(), random.choice((0, 0, 0.01, 0.04))
    spell = fold if habit < 0.12 else str.lower if habit < 0.2 else str
    return [_slip(spell(word), random) if len(word) > 4 and random.random() < slips else spell(word) for word in words]


def _slip(word: str, random: Random) -> str:
    at = random.randrange(1, len(word) - 1)
    head, one, other, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    return head + random.choice((other, other + one, one + one + other)) + tail
