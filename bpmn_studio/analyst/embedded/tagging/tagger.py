"""Runs the model: cuts a text into clauses, marks their spans, and scores every choice that the parser has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from bpmn_studio.analyst.embedded.codes import SPAN_TAGS, TRAITS
from bpmn_studio.analyst.embedded.shape import Text
from bpmn_studio.analyst.embedded.tagging.encoder import MODEL_FOLDER, Encoder, Floats, session
from bpmn_studio.analyst.embedded.tagging.features import features
from bpmn_studio.analyst.embedded.tagging.scores import Scores, log_shares
from bpmn_studio.analyst.embedded.tagging.windows import windows
from bpmn_studio.analyst.embedded.units import Clause, Scene, Span, clause_of
from bpmn_studio.base.errors import ErrorCode, StudioError

_TRAITS_OF = {"doer": ("system", "outsider"), "action": ("send", "receive", "automatic"), "object": ("written", "read")}
_LONGEST_RECUT, _MOST_RECUTS, _SURE_EDGE = 45, 2, 2.5
# A name with a word too many is better than one cut short. Chosen on held-out texts.
_BOLDER = np.array([{"object": 1.0, "doer": 1.0, "rest": 0.3}.get(tag[2:], 0) for tag in SPAN_TAGS])
_MAY_FOLLOW = np.array([[0 if b[0] != "I" or a[2:] == b[2:] else -1e4 for b in SPAN_TAGS] for a in SPAN_TAGS])


@dataclass(frozen=True)
class _Words:
    vectors: Floats
    tags: Floats
    traits: Floats
    opens: Floats


class Tagger:
    def __init__(self, folder: Path = MODEL_FOLDER) -> None:
        try:
            self.encoder = Encoder(folder)
            self._tagger, self._linker = session(folder / "tagger.onnx"), session(folder / "linker.onnx")
        except Exception as error:  # The runtime's errors have no common class.
            raise StudioError(ErrorCode.MODEL_MISSING, "embedded.model_missing") from error

    def likeness(self, one: str, other: str) -> float:
        return self.encoder.likeness(one, other)

    def score(self, scene: Scene, should_stop: Callable[[], bool] = lambda: False) -> Scores:
        """A scene that comes with no clauses gets them here."""
        words = self._read(scene, should_stop)
        if scene.clauses or len(scene.text.words) > _LONGEST_RECUT:
            return self._link(scene, words)
        starts = {sentence.start for sentence in scene.text.sentences}
        unsure = [word for word in np.argsort(np.abs(words.opens)).tolist() if word not in starts][:_MOST_RECUTS]
        others = []
        for word in (word for word in unsure if abs(words.opens[word]) < _SURE_EDGE):
            flipped = np.where(np.arange(len(words.opens)) == word, -_SURE_EDGE * np.sign(words.opens), words.opens)
            others.append((-abs(float(words.opens[word])), self._link(scene, replace(words, opens=flipped))))
        return replace(self._link(scene, words), recuts=tuple(others))

    def _link(self, scene: Scene, words: _Words) -> Scores:
        scene = replace(scene, clauses=scene.clauses or list(_clauses(scene.text, words)))
        inputs = {"words": words.vectors, **features(scene, self.encoder)}
        outputs = self._linker.run(None, {name: table[None] for name, table in inputs.items()})
        return Scores(scene, words.tags, *(table[0] for table in outputs))

    def _read(self, scene: Scene, should_stop: Callable[[], bool]) -> _Words:
        spelt = [word.text for word in scene.text.words]
        read = []
        for window in windows(scene.text, spelt, self.encoder.pieces, scene.asked, has_process=bool(scene.known)):
            if should_stop():
                raise StudioError(ErrorCode.STOPPED, "base.stopped", retryable=True)
            shapes, firsts = np.array(window.shapes, dtype=np.int64), np.array(window.firsts, dtype=np.int64)
            inputs = {"states": self.encoder.states(window.ids), "shapes": shapes, "firsts": firsts}
            read.append(self._tagger.run(None, inputs))
        vectors, tags, traits, opens = (np.concatenate(parts) for parts in zip(*read, strict=True))
        return _Words(vectors, log_shares(tags), traits, opens[:, 0])


def _clauses(text: Text, words: _Words) -> Iterator[Clause]:
    for sentence in text.sentences:
        firsts = [word for word in sentence if word == sentence.start or words.opens[word] > 0]
        for first, end in pairwise([*firsts, sentence.stop]):
            yield from _with_one_action(text, words, first, end)


def _with_one_action(text: Text, words: _Words, first: int, end: int) -> Iterator[Clause]:
    """Two actions may be two clauses whose edge was missed. If not, the likelier one is the action."""
    spans = list(_spans(text, words, first, end))
    actions = [span for span in spans if span.kind == "action"]
    if len(actions) > 1:
        edge = max(range(actions[0].end, actions[1].first + 1), key=lambda word: words.opens[word])
        if words.opens[edge] > -_SURE_EDGE:
            yield from _with_one_action(text, words, first, edge)
            yield from _with_one_action(text, words, edge, end)
            return
        kept = max(actions, key=lambda span: words.tags[span.first, SPAN_TAGS.index("B-action")])
        spans = [span for span in spans if span.kind != "action" or span is kept]
    yield clause_of(text, first, end, tuple(spans))


def _spans(text: Text, words: _Words, first: int, end: int) -> Iterator[Span]:
    """Only steps are marked, so doubt that a clause is one would cut its names short. They are read as if it were."""
    acting = np.exp(words.tags[first:end, SPAN_TAGS.index("B-action")]).sum()
    scores = words.tags[first:end] + (_BOLDER - (_BOLDER > 0) * np.log(np.clip(acting, 0.3, 1))) * (acting > 0.2)
    best, sources = scores[0] + _MAY_FOLLOW[0], []
    for word in range(1, end - first):
        paths = best[:, None] + _MAY_FOLLOW
        sources.append(paths.argmax(axis=0))
        best = paths.max(axis=0) + scores[word]
    path = [int(best.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    tags = [SPAN_TAGS[tag] for tag in reversed(path)]
    edges = [first + index for index, tag in enumerate(tags) if tag[0] != "I"]
    for start, stop in pairwise([*edges, end]):
        if (kind := tags[start - first][2:]) and any(map(str.isalnum, said := text.between(start, stop))):
            trait = max(("", *_TRAITS_OF.get(kind, ())), key=lambda t: words.traits[start:stop, TRAITS.index(t)].sum())
            yield Span(kind, start, stop, said, trait)
