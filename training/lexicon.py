"""Verbs that the corpus may lack, so that the tagger learns to find an action by its place in the clause."""

from collections import defaultdict

from wordfreq import top_n_list

from bpmn_studio.analyst.embedded.verbs import is_english_verb, lemma
from training.augment import Verbs

# The commonest verbs are those of asides (say, think, want), and the rarest are mostly noise.
_RANKS = slice(2_500, 45_000)


def rarer_verbs() -> Verbs:
    forms = defaultdict(list)
    for word in top_n_list("en", _RANKS.stop)[_RANKS]:
        if word.endswith("ed") and len(word) > 5 and is_english_verb(verb := lemma(word, "en")) and verb != word:
            forms["en", "ed"].append(word)
            forms["en", "s"] += [verb + "s"] * (verb[-1] not in "shxyzo")
            forms["en", "ing"] += [word[:-2] + "ing"] * (not word.endswith("ied"))
    for word in top_n_list("es", _RANKS.stop)[_RANKS]:
        if word.endswith("ar") and len(word) > 4 and lemma(word[:-1] + "n", "es") == word:
            for ending in ("a", "an", "ado", "ada"):
                forms["es", ending].append(word[:-2] + ending)
    return dict(forms)
