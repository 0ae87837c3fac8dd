"""Finds what a marked clause points at: by the link that its writer gave, or else by its words."""

import re
from collections.abc import Iterable

from bpmn_studio.analyst.embedded.codes import MISSING, THAT
from bpmn_studio.analyst.embedded.shape import Text
from bpmn_studio.analyst.embedded.units import Scene
from bpmn_studio.language.folding import fold
from bpmn_studio.language.stems import stems
from training.markup import MarkupError

_ARTICLES = {"the", "a", "an", "el", "la", "los", "las", "un", "una", "su", "sus", "al", "del", "your", "their"}


def by_id(link: str, scene: Scene) -> list[int]:
    units = {element.id: unit for unit, element in enumerate(scene.elements)} | {"that": THAT, "none": MISSING}
    if unknown := [key for key in link.split(",") if key not in units]:
        raise MarkupError(f"the process has no element {unknown[0]}")
    return [units[key] for key in link.split(",")]


def by_words(link: str, unit: int, scene: Scene, candidates: Iterable[int]) -> int | None:
    """The latest earlier candidate that holds the words, or else the first later one."""
    wanted = set(re.findall(r"\w+", fold(link)))
    holding = [other for other in candidates if other >= 0 and wanted <= _words(_text_of(other, scene))]
    return max((other for other in holding if other < unit), default=min(holding, default=None))


def _text_of(unit: int, scene: Scene) -> str:
    return scene.elements[unit].text if scene.is_known(unit) else scene.clause(unit).text


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold(text)))


def guessed(unit: int, scene: Scene, candidates: Iterable[int], *, needs_verb: bool) -> int | None:
    """The step whose verb, or failing that whose object, the clause repeats, if one stands out."""
    clause = scene.clause(unit)
    verb, thing = stems(clause.words("action")), stems(clause.words("object"))
    scores = {}
    for other in (other for other in candidates if 0 <= other < unit):
        if scene.is_known(other):
            head, _, rest = scene.elements[other].label.partition(" ")
        else:
            head, rest = scene.clause(other).words("action"), scene.clause(other).words("object")
        is_verb = bool(verb & stems(head))
        if is_verb or not needs_verb:
            scores[other] = 2 * is_verb + bool((thing | verb) & stems(rest))
    best = [other for other, score in scores.items() if score == max(scores.values()) > 0]
    return best[0] if len(best) == 1 else None


def mentions(phrase: str, text: Text) -> list[range]:
    """Each place where the phrase stands, without its article."""
    wanted = re.findall(r"\w+|\S", fold(phrase))
    while len(wanted) > 1 and wanted[0] in _ARTICLES:
        wanted.pop(0)
    target, words = "".join(wanted), [fold(word.text) for word in text.words]
    found = []
    for first, word in enumerate(words):
        spelt, end = word, first + 1
        while spelt != target and target.startswith(spelt) and end < len(words):
            spelt, end = spelt + words[end], end + 1
        if spelt == target:
            found.append(range(first, end))
    return found


def bare(phrase: str) -> str:
    head, _, rest = phrase.partition(" ")
    return rest if rest and head.lower() in _ARTICLES else phrase
