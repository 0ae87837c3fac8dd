"""The base form of an English word that names an action."""

import re

from bpmn_studio.language.lemmas import is_known, lemma

_NOUN_ENDING = re.compile(r"(?:tion|sion|ment|ance|ence|al|sis|ity)s?$")
_NOUNS = (
    ("uction", ("uce",)),
    ("ication", ("y",)),
    ("istration", ("ister",)),
    ("iliation", ("ile",)),
    ("ation", ("e", "ate", "")),
    ("ission", ("it",)),
    ("version", ("vert",)),
    ("cision", ("cide",)),
    ("nsion", ("nd",)),
    ("ion", ("", "e")),
    ("rral", ("r",)),
    ("ment", ("",)),
    ("al", ("e", "")),
    ("ance", ("", "e")),
)
# Forms that the lemmatiser takes for another word.
_IRREGULAR = {
    **{"lay": "lay", "bound": "bind", "ground": "grind", "left": "leave", "wound": "wind", "saw": "saw"},
    **{"analysis": "analyse", "publication": "publish", "comparison": "compare", "receipt": "receive"},
}


def is_noun(word: str) -> bool:
    """Whether a word has a noun's ending, and is not also a verb as "question" and "balance" are."""
    word = word.lower()
    return len(word) > 6 and bool(_NOUN_ENDING.search(word)) and not is_verb(word.removesuffix("s"))


def is_verb(word: str) -> bool:
    pasts = (word.removesuffix("e") + "ed", word[:-1] + "ied", word + word[-1:] + "ed")
    return any(is_known(past, "en") and lemma(past, "en") == word for past in pasts)


def is_infinitive(word: str) -> bool:
    gerunds = (word + "ing", word.removesuffix("e") + "ing", word + word[-1:] + "ing")
    return is_verb(word) or (len(word) > 1 and any(is_known(gerund, "en") for gerund in gerunds))


def _verb_for(noun: str) -> str | None:
    for ending, others in _NOUNS:
        for verb in (noun.removesuffix(ending) + other for other in others if noun.endswith(ending)):
            if len(verb) > 3 and is_verb(verb):
                return verb
    return None


def infinitive(word: str) -> str:
    """The dictionary has old spellings too, such as "develope" and "cancell"."""
    found = _IRREGULAR.get(word) or _base(word)
    is_old = re.search(r"(?:[aeiou][^aeiou]+[aeiou][pt]|[lnr][kmnpt])e$|...ell$", found) and word.endswith(
        ("ed", "ing")
    )
    return found[:-1] if is_old and is_known(found[:-1], "en") and is_known(f"{found[:-1]}s", "en") else found


def _base(word: str) -> str:
    found = lemma(word, "en")
    if is_noun(word):
        return _verb_for(found) or word
    if hissing := re.fullmatch(r"(.*(?:x|ss|sh|[tnr]ch|[eot]ach|zz))(?:es|ed|ing)", word):
        return hissing[1] if is_known(hissing[1], "en") or found == word else found
    if word.endswith("es") and lemma(word[:-1] + "d", "en") == word[:-1]:
        return word[:-1]
    if found != word and not found.endswith("ing"):
        return found
    if (ending := re.search(r"(?:ings?|ed)$", word)) and re.search("[aeiouy]", stem := word[: ending.start()]):
        if word.endswith("eed") or len(stem) < 2:
            return word
        if is_known(stem + "ed", "en") and (past := lemma(stem + "ed", "en")) != stem + "ed":
            return past
        undoubled = stem[:-1] if stem[-1] == stem[-2] and stem[-1] not in "lsfz" else stem
        is_short = re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", stem)
        options = (stem + "e", undoubled) if is_short else (undoubled, stem + "e")
        return next((option for option in options if is_known(option, "en")), undoubled)
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return re.sub(r"(?<=[sxh])es$|s$", "", word)
    return word
