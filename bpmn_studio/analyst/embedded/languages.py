"""Whether a text is in Spanish, in English or in neither."""

import re

from bpmn_studio.analyst.embedded.verbs import is_known
from bpmn_studio.analyst.embedded.wording import word_set
from bpmn_studio.base.language import LANGUAGES, Language

_SAMPLE = 80
_FEWEST_WORDS = 4
# Common words of Portuguese, French, Italian, Catalan, German and Dutch that are words of neither language.
_FOREIGN = word_set(
    "não então depois em um uma é são os ao pelo pela ele ela isso também você com seu sua na dos "
    "et est une des du dans puis ensuite avec pour nous il elle ils sont au aux qui je ce pas "
    "di che della dopo poi viene gli è sono allora nel alla "
    "els amb després llavors és aleshores "
    "der das und ist wird dann ein eine den dem nicht wenn mit zu wir "
    "het een wordt daarna niet"
) - {"dos", "viene"}


def language_of(text: str, expected: Language) -> Language | None:
    """A text that is too short to tell is in the language that was expected."""
    letters = [character for character in text[:2000] if character.isalpha()]
    if len(letters) >= _FEWEST_WORDS and sum(character > "\u024f" for character in letters) > len(letters) / 2:
        return None
    words = re.findall(r"[^\W\d_]+", text[:2000].lower())[:_SAMPLE]
    if len(words) < _FEWEST_WORDS:
        return expected
    shares = {language: sum(is_known(word, language) for word in words) / len(words) for language in LANGUAGES}
    best = max(LANGUAGES, key=lambda language: shares[language] + 0.15 * (language == expected))
    foreign = sum(word in _FOREIGN for word in words) / len(words)
    is_foreign = (foreign >= 0.12 and shares[best] < 0.85) or (len(words) >= 8 and shares[best] < 0.35)
    return None if is_foreign else best
