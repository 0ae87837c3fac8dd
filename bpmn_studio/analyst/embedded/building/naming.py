"""Gives each step of a parse its label and its role."""

import re
from collections import Counter
from dataclasses import dataclass, field

from bpmn_studio.analyst.embedded.codes import NOTHING
from bpmn_studio.analyst.embedded.memory import Memory
from bpmn_studio.analyst.embedded.parsing.state import Move, State
from bpmn_studio.analyst.embedded.tagging.scores import Scores
from bpmn_studio.analyst.embedded.units import Clause, Span
from bpmn_studio.base.language import Language
from bpmn_studio.language import labels
from bpmn_studio.language.folding import fold, words
from bpmn_studio.language.labels import is_pronoun, tidy, without_determiners
from bpmn_studio.language.lexicon import any_of, word_class
from bpmn_studio.language.quantities import duration
from bpmn_studio.language.roles import column_role, is_first_person, known_role, role_name, speaker_in, speaker_of
from bpmn_studio.language.stems import stems
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.fragments import Step, StepKind, Wait

_NOBODY, _FAINT, _NEVER_ACTS, _SAME_SUBJECT = 0.75, 0.12, 0.5, 0.6
_KINDS: dict[str, StepKind] = {"automatic": "service", "send": "send", "receive": "receive"}


@dataclass
class Names:
    """`blocks` has each new step and wait, by unit. `doers` has the share of each role that may do a step."""

    scores: Scores
    memory: Memory
    language: Language
    blocks: dict[int, Step | Wait] = field(default_factory=dict)
    doers: dict[int, Counter[str]] = field(default_factory=dict)
    _roles: list[str] = field(default_factory=list)
    _systems: set[str] = field(default_factory=set)

    def name_all(self, state: State) -> None:
        scene = self.scores.scene
        self._roles = [element.label for element in reversed(scene.elements) if element.kind == "lane"]
        for index, move in enumerate(state.moves):
            clause = scene.clause(move.unit)
            if move.code == "me":
                self._introduce(clause)
            if move.code in ("wait", "delay"):
                self.blocks[move.unit] = self._wait(move, clause)
            elif move.unit in state.tree.holder:
                self.blocks[move.unit] = self.step(move.unit, state.moves[:index], state.moves[index + 1 :])
            elif move.code in ("to", "who", "ref") and (role := self.stated_role(move.unit)):
                self.memory.doer = role
            elif move.code == "start" and clause.one("value"):
                self.memory.thing = labels.subject_of(clause.words("value"), self.language) or self.memory.thing

    def role(self, said: str) -> str | None:
        """The role that the words name. None for a pronoun that stands for nobody known."""
        if speaker := speaker_in(said):
            return self.memory.aliases.get(speaker) or say(f"embedded.speaker_{speaker}", self.language)
        if is_pronoun(said) or set(words(said)) <= word_class("anyone", "determiner") or not (name := role_name(said)):
            return None
        return self.memory.aliases.get(fold(name)) or known_role(name, self._roles, self.language) or name

    def stated_role(self, unit: int) -> str | None:
        """The doer that a clause names itself: the lane that the model sees in it, if its words name none."""
        scene = self.scores.scene
        said = [span.text for span in scene.clause(unit).all("doer")]
        is_corrected = said[1:] and re.search(rf"{re.escape(said[0])}\W+{any_of('sorry')}", scene.clause(unit).text)
        role = next((self.role(text) for text in said[bool(is_corrected) :] if not is_pronoun(text)), None)
        role = role or next(filter(None, map(self.role, said)), None)
        lane, share = self.scores.lane(unit)
        if not said or role in self._roles or lane == NOTHING or share < 0.6:
            return role
        # While a story is told, new roles keep coming.
        is_akin = stems(role or "") == stems(scene.elements[lane].label)
        return scene.elements[lane].label if is_akin or not scene.is_telling else role

    def label(self, unit: int, fallback: str = "") -> str:
        scene = self.scores.scene
        clause, action = scene.clause(unit), self.scores.action(scene.clause(unit))[0]
        marked = max(span.end for span in (action, *clause.all("object")))
        following, rest = (scene.text.between(first, clause.end) for first in (action.end, marked))
        rests = [span.text for span in clause.all("rest")] or [labels.complement(rest, self.language)]
        thing = self._object(clause)
        if thing and thing.first == action.end + 1 and following.partition(" ")[0] in word_class("particle"):
            rests.insert(0, following.partition(" ")[0])
        said = thing.text if thing else labels.adjacent_object(following) if len(clause.spans) == 1 else ""
        is_capital = thing and thing.first == scene.text.sentences[clause.sentence].start and said[1:].islower()
        said = said.lower() if is_capital else said or self._thing_meant(unit, fallback)
        return labels.step_label(action.text, said, rests, self.language)

    def _object(self, clause: Clause) -> Span | None:
        action, named = self.scores.action(clause)[0], (s for s in clause.all("object") if not is_pronoun(s.text))
        return min(named, key=lambda span: max(span.first - action.end, action.first - span.end + 0.5), default=None)

    def _thing_meant(self, unit: int, fallback: str) -> str:
        clause, meant = self.scores.scene.clause(unit), self.scores.names(unit, "object")
        action = fold(clause.words("action"))
        is_pointed = clause.one("object") or re.search(r"(?:r|ndo)(?:se)?l[oa]s?$", action)
        nearby = self.scores.scene.clauses[max(0, unit - self.scores.scene.known - 1) :][:2]
        said = " ".join(other.words("value") for other in nearby) * bool(fallback)
        acting = f"{action} {fold(clause.words('doer'))}"
        things = (name for name, _ in meant.most_common() if not is_pronoun(name) and fold(name) not in acting)
        best = next((name for name in things if words(name)[0] not in word_class("asking") and name not in said), "")
        if best and meant[best] > (0.1 if is_pointed else 0.45):
            return best.lower() if best[1:].islower() and "'" not in best else best
        return fallback if is_pointed or not self.scores.scene.is_telling else ""

    def step(self, unit: int, earlier: tuple[Move, ...] = (), later: tuple[Move, ...] = ()) -> Step:
        scene, memory = self.scores.scene, self.memory
        clause = scene.clause(unit)
        beside = next((m.link for m in (*earlier[::-1], *later) if scene.is_known(m.link) and m.code != "x"), None)
        nearby = scene.elements[beside] if beside is not None and scene.elements[beside].kind == "step" else None
        is_pointed = bool(clause.one("object")) or (nearby is None and scene.is_telling)
        label = self.label(unit, (nearby.label.partition(" ")[2] if nearby else memory.thing) * is_pointed)
        role = self._doer(unit, later)
        if role is None and nearby and any(move.code == "split" for move in earlier):
            role = nearby.role or None
        if role and any(span.trait == "system" for span in clause.all("doer")):
            self._systems.add(role)
        kind = _KINDS.get(self.scores.action(clause)[0].trait, "user")
        kind = "service" if role in self._systems and kind != "send" else kind
        if role:
            memory.doer, self._roles = role, [role, *(other for other in self._roles if other != role)]
        thing = self._object(clause)
        if thing and not nearby and not thing.text.lower().startswith(("a ", "al ") if self.language == "es" else ()):
            memory.thing = without_determiners(thing.text).lower() if len(thing.text.split()) < 5 else memory.thing
        document = [tidy(without_determiners(thing.text), 5)] if thing else []
        return Step(
            label=label or tidy(clause.text),
            role=role,
            kind=kind,
            reads=document if thing and thing.trait == "read" else [],
            writes=document if thing and thing.trait == "written" else [],
            quote=clause.text,
            key=f"step {unit}",
        )

    def _doer(self, unit: int, later: tuple[Move, ...]) -> str | None:
        scene = self.scores.scene
        clause, stated = scene.clause(unit), self.stated_role(unit)
        own = [other for other in scene.clauses if other.block == clause.block]
        if in_column := column_role(paragraph := scene.text.between(own[0].first, own[-1].end)):
            return self.role(in_column)
        is_named = stated and not all(speaker_in(span.text) for span in clause.all("doer"))
        if is_named or (stated and (speaker_in(clause.words("doer")) or "") in self.memory.aliases):
            return stated
        action = self.scores.action(clause)[0]
        is_turn = scene.text.source.count(f"{speaker_of(paragraph)}: ") > 1  # A title is not given twice.
        is_own = stated or (is_turn and is_first_person(action.text, self.language))
        if is_own and (speaker := self.role(speaker_of(paragraph))):
            return speaker
        shares = self.doers[unit] = Counter()
        for name, share in self.scores.names(unit, "doer").items():
            is_an_actor = not name or any(fold(name) in fold(s.text) for c in scene.clauses for s in c.all("doer"))
            shares[(name and self.role(name)) or ""] += share * (1 if is_an_actor else _NEVER_ACTS)  # type: ignore[assignment]
        is_active = word_class("passive").isdisjoint(words(scene.text.between(clause.first, action.first)))
        if is_active and self.memory.doer and not stated and words(clause.text)[0] in word_class("conjunction"):
            shares[self.memory.doer] += _SAME_SUBJECT  # type: ignore[assignment]
        best = next((role for role, _ in shares.most_common() if role), None)
        if stated:
            return best if best and shares[best] > (0.95 if scene.known else 0.5) else stated
        if not scene.is_telling and (told := next((m for m in later[:2] if m.code == "to"), None)):
            return self.stated_role(told.unit)
        if best and shares[""] < _NOBODY and shares[best] > _FAINT:
            return best
        is_active = is_active and len(scene.text.blocks) == 1 and scene.is_telling and action.trait != "automatic"
        return self.memory.doer if clause.one("doer") or is_active else None

    def _introduce(self, clause: Clause) -> None:
        """ "I am the shift manager", "we are Purchasing"."""
        if named := next((span.text for span in clause.all("doer") if not is_pronoun(span.text)), None):
            said = words(clause.text)
            is_plural = not word_class("we").isdisjoint(said) or any(word.endswith("mos") for word in said)
            self.memory.aliases["we" if is_plural else "i"] = self.memory.doer = self.role(named) or role_name(named)

    def _wait(self, move: Move, clause: Clause) -> Wait:
        said = clause.words("value") or clause.words("object") or clause.text
        timer = duration(said) if move.code == "delay" else None
        trigger = "timer" if move.code == "delay" else "message"
        label = tidy(said) if timer else labels.event_label(said)
        return Wait(label=label, trigger=trigger, timer=timer, quote=clause.text, key=f"step {move.unit}")
