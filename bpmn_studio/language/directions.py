"""The directions in a procedure's step: "Is it signed? Yes: go to step 4. Otherwise the process ends"."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised
from bpmn_studio.language import labels
from bpmn_studio.language.lexicon import any_of
from bpmn_studio.locales.catalogue import say

END, ONWARDS = "end", "onwards"
_LONGEST_SENTENCE = 600
_NUMBER = r"#? ?(?P<number>\d{1,3}(?:\.\d{1,3})*[a-z]?)\b"
_JUMP = rf"{any_of('go')}(?: {any_of('go_where')})?"
# The title of the step may follow its number.
JUMP = re.compile(rf"\b{_JUMP} {any_of('numbered')} ?{_NUMBER}", re.I)
_LAST_JUMP = re.compile(
    rf"(?:\b{any_of('go')} {any_of('go_where')} |(?:→|->)(?: ?{any_of('numbered')})? ?){_NUMBER}\)?$", re.I
)
_BARE_JUMP = re.compile(rf"(?:^|[,:] ?)(?:{any_of('numbered')} ?)?{_NUMBER}(?<!,\d\d\d)$", re.I)
_CLAUSE_EDGE = rf"(?:^|[,:(] ?|(?:→|->) ?|\b{any_of('then')} )"
_ENDING = re.compile(rf"{_CLAUSE_EDGE}(?:(?P<end>{any_of('the_end')})|{any_of('go_on')})\)?$", re.I)
_LOOSE_END = re.compile(rf"(?:[ ,:(→>–-]|\b{any_of('then')})+$", re.I)
_AFTER_AN_ANSWER = r" ?(?:[:,=→–—]|-+>?) ?"
_ANSWER = re.compile(
    rf"(?:(?P<otherwise>{any_of('case_else')})|(?P<yes>{any_of('case_yes')})|(?P<no>{any_of('case_no')}))"
    rf"(?:{_AFTER_AN_ANSWER}| (?={any_of('go', 'the_end')}\b))|(?P<plain>otherwise|de lo contrario|en caso contrario) ",
    re.I,
)
_CONDITION = re.compile(
    rf"(?P<lead>(?:(?P<if>{any_of('in_case')})|{any_of('when_case', 'unless')}) )"
    r"(?P<condition>(?:[^,:→]|(?<=\d),(?=\d))+)(?:[,:→] ?(?P<rest>.*))?",
    re.I,
)
_LATE_CONDITION = re.compile(
    rf"(?P<work>.*?),? ?\b(?P<lead>{any_of('in_case', 'unless')} )(?P<condition>[^()]+)\)?", re.I
)
# "Rejected: go to step 4", "For large orders, go to step 6".
_NAMED_CASE = re.compile(rf"(?P<name>(?:[^ :→]+ ){{0,4}}[^ :→]+) ?(?::|→|->) ?|(?P<kind>{any_of('for')} [^,]+), ", re.I)
_BREAK = re.compile(
    rf"(?<=[.;?!])(?<!\b[Nn][oO]\.)\s+| / |,\s+(?={any_of('case_else')}\b|{any_of('case_no')} ?[:→])|"
    rf"(?:,? {any_of('and')},?|,) (?={any_of('in_case')} [^,]{{1,200}}, )",
    re.I,
)


@dataclass(frozen=True)
class Case:
    """`answer` is yes, no or otherwise, where no `condition` is given. `goes` is a step's number, END or ONWARDS.

    `work` is what is done before going there, and `lead` the words that opened the condition.
    """

    condition: str = ""
    answer: str = ""
    work: str = ""
    goes: str = ""
    lead: str = ""


@dataclass
class Directions:
    """`told` holds the sentences that give no direction. `goes` is where the step leads if no case applies."""

    told: list[str] = field(default_factory=list)
    question: str = ""
    cases: list[Case] = field(default_factory=list)
    goes: str = ""

    @property
    def jumps(self) -> bool:
        return bool(self.goes) or any(case.goes or case.answer in ("yes", "no") for case in self.cases)


def directions_in(text: str) -> Directions:
    found = Directions()
    for line in text.split("\n"):
        is_in_a_case = False
        for sentence in filter(None, (piece.strip(" .;•-–") for piece in _BREAK.split(line))):
            case = _case(sentence) if len(sentence) < _LONGEST_SENTENCE else None
            work, goes, after = _parted(sentence) if len(sentence) < _LONGEST_SENTENCE else (sentence, "", "")
            if case:
                found.cases.append(case)
            elif sentence.endswith("?") and not found.cases:
                before, mark, asked = sentence.rpartition("¿" if "¿" in sentence else ": ")
                found.told += filter(None, [found.question, before.strip(" :,")])
                found.question = mark.strip(": ") + asked
            elif goes and not work and not after and is_in_a_case and not found.cases[-1].goes:
                found.cases[-1] = replace(found.cases[-1], goes=goes)
            elif goes and (late := _LATE_CONDITION.fullmatch(after)):
                found.told += filter(None, [work])
                found.cases.append(Case(late["condition"], goes=goes, lead=late["lead"]))
            elif goes and (late := _LATE_CONDITION.fullmatch(work)):
                found.cases.append(Case(late["condition"], work=late["work"], goes=goes, lead=late["lead"]))
            elif goes in (END, ONWARDS) and work and not re.search(any_of("the_process"), sentence[len(work) :]):
                # "Sand and finish".
                found.told.append(sentence)
            else:
                found.told += filter(None, [work])
                found.goes = goes if goes not in ("", ONWARDS) else found.goes
            is_in_a_case = case is not None
    return found


def _parted(sentence: str, *, is_a_case: bool = False) -> tuple[str, str, str]:
    """What is done, where that leads, and what is said after it."""
    if jump := JUMP.search(sentence) or _LAST_JUMP.search(sentence) or (is_a_case and _BARE_JUMP.search(sentence)):
        return _LOOSE_END.sub("", sentence[: jump.start()]), jump["number"], sentence[jump.end() :]
    if ending := _ENDING.search(sentence):
        return _LOOSE_END.sub("", sentence[: ending.start()]), END if ending["end"] else ONWARDS, ""
    return sentence, "", ""


def _case(sentence: str) -> Case | None:
    if answer := _ANSWER.match(sentence):
        work, goes, _ = _parted(sentence[answer.end() :], is_a_case=True)
        return Case(answer="otherwise" if answer["plain"] else answer.lastgroup or "", work=work, goes=goes)
    told, goes, _ = _parted(sentence, is_a_case=True)
    if (found := _CONDITION.fullmatch(told)) and (goes or (found["if"] and found["rest"])):
        work = re.sub(rf"^{any_of('then')} ", "", found["rest"] or "", flags=re.I)
        return Case(found["condition"].strip(" ->"), work=work, goes=goes, lead=found["lead"])
    if named := _NAMED_CASE.match(sentence):
        work, goes, _ = _parted(sentence[named.end() :])
        return Case(named["name"] or named["kind"], goes=goes) if goes and not work else None
    return None


class Way(NamedTuple):
    condition: str
    case: Case
    is_assumed: bool = False


def decision_in(directions: Directions, step: str, language: Language) -> tuple[str, list[Way]]:
    """The question, and each case under its condition, with the one that is left unsaid."""
    cases, question = directions.cases, capitalised(directions.question)
    answers = {answer: say(f"base.{answer}", language) for answer in ("yes", "no")}
    otherwise, stated = say("process.otherwise", language), [case for case in cases if case.condition]
    if not stated:
        question = question or (labels.question_from(step, language) if step else "")
        other = answers["yes" if any(case.answer == "no" for case in cases) else "no"]
        names = [answers.get(case.answer, other) for case in cases]
    elif len(cases) == 1 or (len(cases) == 2 and stated[0].lead and _are_opposites(stated, language)):
        asked = labels.decision_for(stated[0].condition, language, stated[0].lead)
        question, names = asked.question, [asked.answer if case is stated[0] else asked.otherwise for case in cases]
    else:
        names = [labels.way_label(c.condition) if c.condition else answers.get(c.answer, otherwise) for c in cases]
    ways = [Way(name, case) for name, case in zip(names, cases, strict=True)]
    if len(cases) == 1:
        ways.append(Way(answers["no" if names[0] == answers["yes"] else "yes"], Case(), not cases[0].goes))
    elif len(stated) == len(cases) and not {*names} <= {*answers.values()}:
        ways.append(Way(otherwise, Case(), is_assumed=True))
    return question or say("process.which_case", language), ways


def _are_opposites(cases: list[Case], language: Language) -> bool:
    return len(cases) == 1 or labels.are_opposites(cases[0].condition, cases[1].condition, language)
