"""What the model says of a message, before anything is chosen."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from bpmn_studio.analyst.embedded.codes import NOTHING, SPAN_TAGS
from bpmn_studio.analyst.embedded.units import Clause, Scene, Span
from bpmn_studio.language.labels import without_determiners

Table = np.ndarray[Any, Any]
_FAINT = 0.01


def log_shares(scores: Table) -> Table:
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


@dataclass(frozen=True)
class Scores:
    """`tags` and `lengths` have a row for each word, and the others one for each clause.

    `links`, `spots` and `lanes` have a column for each unit, and then MISSING, THAT and NOTHING. `doers` and `things`
    have one for each word, and then NOTHING. The `by_` tables weigh the signs of the parser's state.
    """

    scene: Scene
    tags: Table
    codes: Table
    links: Table
    spots: Table
    lanes: Table
    doers: Table
    things: Table
    lengths: Table
    by_link: Table
    by_spot: Table
    by_state: Table
    recuts: tuple[tuple[float, "Scores"], ...] = ()
    """The message with a doubtful edge between clauses decided the other way, and the log odds of that."""

    def action(self, clause: Clause) -> tuple[Span, float]:
        """The marked action or, for a step that has none, the word most like one. And how likely that is."""
        column = self.tags[clause.first : clause.end, SPAN_TAGS.index("B-action")]
        word = clause.first + int(column.argmax())
        span = clause.one("action") or Span("action", word, word + 1, self.scene.text.words[word].text)
        return span, float(np.exp(column[span.first - clause.first]))

    def lane(self, unit: int) -> tuple[int, float]:
        """The lane that the clause's doer is, or NOTHING."""
        lanes = [NOTHING, *self.scene.of_kind("lane")]
        shares = np.exp(log_shares(self.lanes[unit - self.scene.known, lanes]))
        return lanes[int(shares.argmax())], float(shares.max())

    def names(self, unit: int, kind: Literal["doer", "object"]) -> Counter[str]:
        """The phrases that may be a clause's doer or object, with their shares. The empty one is "none"."""
        scene = self.scene
        shares = np.exp(log_shares((self.doers if kind == "doer" else self.things)[unit - scene.known]))
        spans = [span for clause in scene.clauses for span in clause.all(kind)]
        found: Counter[str] = Counter({"": shares[NOTHING]})
        reach = scene.clause(unit).end if kind == "object" and scene.known else -1  # In a chat, "it" looks back.
        for word in np.flatnonzero(shares[:reach] > _FAINT).tolist():
            marked = next((span for span in spans if span.first <= word < span.end), None)
            is_whole = marked and len(without_determiners(marked.text).split()) <= marked.end - word
            length = 1 + int(np.split(self.lengths[word], 2)[kind == "object"].argmax())
            sentence = scene.text.sentences[scene.text.words[word].sentence]
            end = marked.end if marked and is_whole else min(word + length, sentence.stop)
            found[scene.text.between(word, end)] += shares[word]
        return found


class Model(Protocol):
    def score(self, scene: Scene, should_stop: Any) -> Scores: ...

    def likeness(self, one: str, other: str) -> float: ...
