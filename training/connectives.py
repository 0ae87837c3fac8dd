"""Augments the corpus with the commonest linking words, which writers who aim at variety use too seldom."""

from dataclasses import replace
from random import Random

from bpmn_studio.analyst.embedded.segments import word_ranges
from training.words import Phrase, Word

_LISTS = {
    "en": {
        "next": "then|and then|after that,|next,|afterwards|and|and|and finally|finally,|lastly,|later|subsequently,|"
        "after this,|second,|and after that|then|so then|and at the end|",
        "else": "otherwise|otherwise,|otherwise,|if not,|and if not,|else|or else|failing that,|in any other case,",
        "par": "meanwhile,|meanwhile|and meanwhile|at the same time,|and at the same time|in parallel,|in the meantime|"
        "simultaneously,|while|and while that is going on,|in parallel with that,",
        "fork": "then, at the same time,|next, in parallel,|after that, simultaneously,|then in parallel",
        "choice": "either way,|in both cases,|in either case|in any case,|whatever happens,|in all cases,|regardless,|"
        "then, for everyone,|whichever it is,",
        "parallel": "when both are done,|once both have finished,|when everything is ready,|when they are all done,|"
        "after both,|once all that is complete,",
        "place": "at the {},|in our {}|in the {},|for the {},|here at the {}",
    },
    "es": {
        "next": "luego|después|y luego|y después|a continuación,|y|y|y por último|por último,|finalmente,|entonces|"
        "y al final|después de eso,|de ahí|más tarde|en segundo lugar,|posteriormente,|acto seguido|",
        "else": "si no,|si no,|y si no,|de lo contrario,|en caso contrario,|sino|caso contrario|en otro caso,|y si no",
        "par": "mientras tanto,|y mientras tanto|al mismo tiempo,|y a la vez|en paralelo,|y en paralelo|mientras|"
        "simultáneamente,|entretanto,|mientras que|y mientras,",
        "fork": "luego, al mismo tiempo,|después, en paralelo,|a continuación, a la vez,|luego simultáneamente",
        "choice": "en ambos casos,|en cualquier caso,|en los dos casos|sea como sea,|en todos los casos,|"
        "pase lo que pase,|de todas formas|luego, para todos,",
        "parallel": "cuando ambos terminan,|cuando está todo listo,|una vez terminadas las dos cosas,|"
        "cuando acaban los dos,|con todo hecho,|ya que terminaron todos,",
        "place": "en {},|en la {}|en el {},|para {},|aquí en {}",
    },
}
_ODDS = {"next": 0.25, "else": 0.5, "par": 0.4, "fork": 0.4, "choice": 0.3, "parallel": 0.3, "place": 0.12}
_BARE_ELSE_ODDS = 0.2
_NEW_PARALLEL_ODDS = 0.03
_NUMBERED_ODDS = 0.08


class Linker:
    """Rewords the links of one conversation, sentence by sentence."""

    def __init__(self, language: str, trade: str, random: Random) -> None:
        self._lists, self._trade, self._random = _LISTS[language], trade, random
        self._last = ""
        self._open = ""

    def reword(self, sentence: list[Phrase]) -> list[Phrase]:
        is_list = len(sentence) > 2 and all(
            p.code == "step" and not p.closes and _lead(p) is not None for p in sentence
        )
        if is_list and self._random.random() < _NUMBERED_ODDS:
            mark = self._random.choice(".)")
            return [_led_by(f"{number}{mark}", phrase, is_first=False) for number, phrase in enumerate(sentence, 1)]
        result: list[Phrase] = []
        for phrase in sentence:
            is_after_condition = bool(result) and result[-1].code == "or" and not result[-1].has("action")
            is_plain = phrase.code == "step" and _lead(phrase) is not None
            if is_after_condition and is_plain and self._open == "choice" and self._random.random() < _BARE_ELSE_ODDS:
                condition = result.pop()
                phrase = self._linked("else", replace(phrase, code="or", closes=condition.closes), not result)
            elif _lead(phrase) is not None and not phrase.has("value") and (kind := self._kind(phrase, result)):
                if kind == "next" and self._random.random() < _NEW_PARALLEL_ODDS:
                    phrase = self._linked("par", replace(phrase, code="par"), not result)
                elif self._random.random() < _ODDS[kind]:
                    phrase = self._linked(kind, phrase, not result)
            result.append(phrase)
            self._last = phrase.code
            self._open = {"if": "choice", "par": "parallel", "each": "", "both": ""}.get(phrase.code, self._open)
        return result

    def _kind(self, phrase: Phrase, before: list[Phrase]) -> str:
        if phrase.code == "step" and phrase.closes:
            return self._open
        if phrase.code == "step":
            return "next" if self._last == "step" else "" if self._last or before else "place"
        if phrase.code == "or":
            return "else" if phrase.words[0].text.lower() not in ("or", "o", "and", "y") and self._open else ""
        is_cued = (_lead(phrase) or 0) > 1
        return phrase.code if phrase.code in ("par", "fork") and is_cued else ""

    def _linked(self, kind: str, phrase: Phrase, is_first: bool) -> Phrase:
        link = self._random.choice(self._lists[kind].split("|")).format(self._trade)
        return _led_by(link, phrase, is_first=is_first)


def _lead(phrase: Phrase) -> int | None:
    """How many unmarked words come before a clause's doer, if it begins with its doer."""
    first = next((index for index, word in enumerate(phrase.words) if word.tag != "O"), None)
    return first if first is not None and phrase.words[first].tag == "B-doer" and phrase.has("action") else None


def _led_by(link: str, phrase: Phrase, *, is_first: bool) -> Phrase:
    doer, *rest = phrase.words[_lead(phrase) :]
    text = doer.text.lower() if doer.text.lower() in ("the", "a", "an", "el", "la", "los", "las", "we") else doer.text
    lead = [Word(link[start:end], start == 0 or link[start - 1] == " ") for start, end in word_ranges(link)]
    first, *others = (*lead, replace(doer, text=text, is_spaced=True), *rest)
    if is_first:
        first = replace(first, text=first.text[0].upper() + first.text[1:])
    return replace(phrase, words=(first, *others))
