"""One thing that differs between two versions of a process."""

from dataclasses import dataclass, field
from typing import Literal

from bpmn_studio.base.language import Language
from bpmn_studio.locales.catalogue import listed, say
from bpmn_studio.process.naming import Name, spoken, timer_in_words

Kind = Literal["added", "removed", "changed"]


@dataclass(frozen=True)
class Difference:
    """`names` are quoted when it is put into words, and `values` are not. `terms` are keys of sentences."""

    kind: Kind
    element_id: str
    sentence: str
    names: dict[str, list[Name]] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    terms: dict[str, str] = field(default_factory=dict)

    def describe(self, language: Language) -> str:
        gaps = {key: listed((spoken(x, language) for x in names), language) for key, names in self.names.items()}
        gaps |= {key: timer_in_words(text, language) if key == "timer" else text for key, text in self.values.items()}
        gaps |= {key: say(f"process.term.{term}", language) for key, term in self.terms.items()}
        text = say(f"process.diff.{self.sentence}", language, count=len(self.names.get("name", ())), **gaps)
        return text[:1].upper() + text[1:]
