"""Plays a document's marks as the parser's moves, and keeps what the model should have chosen at each."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bpmn_studio.analyst.embedded.codes import CORRECTIONS, MISSING, NOTHING, QUESTIONS, STORY, THAT
from bpmn_studio.analyst.embedded.parsing import moves, signs
from bpmn_studio.analyst.embedded.parsing.state import Move, State
from bpmn_studio.analyst.embedded.parsing.tree import HANDLERS, ROOT, Spot, Stop, Tree
from bpmn_studio.analyst.embedded.units import Element, Kind, Scene
from bpmn_studio.language.folding import fold
from bpmn_studio.language.stems import has_negation, numbers, stems
from bpmn_studio.language.verbs import infinitive
from training import links
from training.markup import Document, Marked, MarkupError, Message

# Chats were marked with fewer codes, each of which covered these.
_COVERED = {"qother": QUESTIONS, "hi": ("hi", "rother"), "qbpmn": ("qbpmn", "qstudio"), "undo": ("undo", "wrong")}
_TAKES_A_STEP = (*CORRECTIONS, "goto", "qwho", "qafter", "qbefore", "qwhy", *HANDLERS, "ref")


class Choice(NamedTuple):
    """Each candidate's unit and signs, and which of them are right."""

    units: list[int]
    signs: list[list[bool]]
    right: list[bool]


class Lesson(NamedTuple):
    codes: tuple[str, ...]
    state: list[bool]
    link: Choice | None = None
    spot: Choice | None = None


@dataclass
class Sample:
    document: Document
    message: Message
    scene: Scene
    start: State
    state: State = field(default_factory=State)
    lessons: list[Lesson] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def samples_of(document: Document) -> Iterator[Sample]:
    elements, state = _drawn(document.elements) if document.form == "process" else ([], State())
    closed: set[int] = set()
    for message in document.messages:
        subject = next((unit for unit, element in enumerate(elements) if element.id == message.subject), None)
        asked = message.asked or _stray_question(message) * bool(elements)
        if document.form == "chat" and asked in ("who", "else", "next"):
            subject = state.last_step
        is_told = document.form != "process"
        scene = Scene(message.text, message.clauses, elements, asked, subject, is_told)
        sample = Sample(document, message, scene, state.awaiting_answer() if asked == "else" else state)
        yield played(sample, closed if is_told else set())
        if document.form == "chat":
            elements, state = _carried_over(sample)


def played(sample: Sample, closed: set[int]) -> Sample:
    _Oracle(sample, closed).play()
    return sample


def _stray_question(message: Message) -> str:
    """People go on talking past a question, so any message may follow one."""
    if not message.marks or message.marks[0].code in ("yes", "no", "ans", "unclear"):
        return ""
    kinds = ("else", "else", "else", "next", "next", "who", "yesno", "name")
    lot = zlib.crc32(message.text.source.encode()) % (4 * len(kinds))
    return kinds[lot] if lot < len(kinds) else ""


def _drawn(listed: list[Element]) -> tuple[list[Element], State]:
    """The markup lists a process's elements and not its arrows, so its steps stand in one row."""
    tree, forks = Tree(), {}
    for unit, element in enumerate(listed):
        if element.kind == "step":
            tree.put(tree.end_of(ROOT), unit)
        elif element.kind == "decision":
            forks[element.id] = tree.add_fork(tree.end_of(ROOT), "choice", unit)
        elif element.kind == "timer":
            tree.add_way(tree.add_fork(tree.end_of(ROOT), "late", unit), unit)
        elif element.kind == "way" and element.id[:-1] in forks:
            tree.add_way(forks[element.id[:-1]], unit)
    last = max((item for item in tree.holder), default=None)
    return [*listed, *_lanes(listed)], State(tree, tree.end_of(ROOT), last_step=last)


def _lanes(elements: list[Element]) -> list[Element]:
    return [Element(role, "lane", role) for role in dict.fromkeys(element.role for element in elements) if role]


def _carried_over(sample: Sample) -> tuple[list[Element], State]:
    """What a message told becomes the process that the next one sees."""
    old = sample.state
    elements: list[Element] = []
    renamed: dict[tuple[int, bool], int] = {}

    def carry(unit: int, kind: Kind) -> int:
        key = (unit, kind == "step")
        if key not in renamed:
            renamed[key] = len(elements)
            elements.append(_element(sample, unit, kind, 1 + sum(element.kind == "step" for element in elements)))
        return renamed[key]

    tree = old.tree.copy()

    def walk(index: int) -> None:
        way = tree.ways[index]
        kind: Kind = "timer" if way.fork and tree.forks[way.fork].kind in HANDLERS else "way"
        is_named = way.unit is not None and way.fork and tree.forks[way.fork].kind not in ("parallel", "each")
        unit, items = carry(way.unit, kind) if is_named else None, []
        for item in way.items:
            items.append(carry(item, "step") if item >= 0 else item)
            for inner in tree.forks[item].ways if item < 0 else ():
                walk(inner)
        stop = way.stop and Stop(0, None if way.stop.target is None else 0)
        tree.ways[index] = way._replace(unit=unit, items=tuple(items), stop=stop)

    if old.answer is not None:
        fork = tree.add_fork(tree.end_of(old.home), "choice", None) if tree.ways[old.answer].items else None
        tree.ways[old.answer] = tree.ways[old.answer]._replace(fork=fork)
        if fork:
            tree.forks[fork] = tree.forks[fork]._replace(ways=(old.answer,))
    walk(ROOT)
    tree.forks = {index: fork._replace(unit=None) for index, fork in tree.forks.items()}
    tree.holder = {item: index for index, way in enumerate(tree.ways) for item in way.items}
    last = renamed.get((old.last_step, True)) if old.last_step is not None else None
    return [*elements, *_lanes(elements)], State(tree, tree.end_of(old.home), old.home, last_step=last)


def _element(sample: Sample, unit: int, kind: Kind, number: int) -> Element:
    scene = sample.scene
    if scene.is_known(unit):
        return scene.elements[unit]._replace(number=number * (kind == "step"))
    clause = scene.clause(unit)
    if kind != "step":
        value = clause.words("value").capitalize()
        return Element("", kind, value + "?" * (kind == "way"), answer=("Yes" if value else "No") * (kind == "way"))
    head, *particles = (clause.words("action") or clause.words("value") or clause.text).split()
    language = "es" if any(word.text in ("el", "la", "se", "de", "y", "lo") for word in scene.text.words) else "en"
    marked = sample.message.marks[unit - scene.known]
    thing, doer = marked.thing or links.bare(clause.words("object")), marked.doer or links.bare(clause.words("doer"))
    label = " ".join([infinitive(head, language), *particles, *thing.split(), *clause.words("rest").split()])
    return Element("", "step", label.capitalize(), doer.capitalize(), number)


class _Oracle:
    """`closed` holds the forks that the writer has closed, though the parser stays in their only way on."""

    def __init__(self, sample: Sample, closed: set[int]) -> None:
        self.sample, self.scene, self.state, self.closed = sample, sample.scene, sample.start, closed
        self.form, self.closes = sample.document.form, 0

    def play(self) -> None:
        for index, marked in enumerate(self.sample.message.marks):
            unit = self.scene.known + index
            self.closes = max(self.closes, marked.closes)
            before = signs.of_state(self.state, unit, self.scene)
            try:
                move, lesson = self._move(unit, marked)
            except MarkupError as fault:
                self.sample.faults.append(f"{fault}: |{marked.code} {self.scene.clause(unit).text[:60]}")
                move, lesson = Move(unit, "x"), Lesson((marked.code,), [])
            self.sample.lessons.append(lesson._replace(state=before))
            self.state = moves.apply(self.state, move, self.scene)
        self.sample.state = self.state

    def _move(self, unit: int, marked: Marked) -> tuple[Move, Lesson]:
        code, right = self._as_parsed(unit, marked.code, self._right_links(unit, marked))
        codes = _COVERED.get(code, (code,)) if self.form == "chat" else (code,)
        if right is None and code in ("after", "before", "while"):
            return Move(unit, "x"), Lesson((code, "ref", "step"), [])
        legal = moves.links(code, unit, self.state, self.scene)
        offered = [*legal, THAT] if self.scene.known and len(legal) > 1 else legal
        if not legal or (right is not None and not set(right) & set(offered)):
            if self.form == "chat" or code not in STORY:
                return Move(unit, "x"), Lesson(codes, [])
            raise MarkupError("nothing that this code can point at" if not legal else "this code cannot point there")
        choice = None
        if right is not None and len(offered) > 1:
            choice = Choice(offered, signs.of_links(self.state, offered, self.scene), [u in right for u in offered])
        likely = [*(right or ()), self.state.last_step, *legal] if code in HANDLERS else [*(right or ()), *legal]
        link = next(other for other in likely if other in legal)
        spot, place = self._spot() if moves.needs_spot(code, link, unit, self.scene) else (None, None)
        if code in STORY:
            self.closes = 0
        return Move(unit, code, link, spot), Lesson(codes, [], choice, place)

    def _right_links(self, unit: int, marked: Marked) -> list[int] | None:
        """None where nobody knows."""
        state, scene, code = self.state, self.scene, marked.code
        steps, said = [item for item in state.tree.holder if item >= 0], stems(scene.clause(unit).words("value"))
        if marked.link and self.form == "process":
            found = links.by_id(marked.link, scene)
            return found + [scene.subject] * (scene.subject is not None and THAT in found)
        if marked.link in ("that", "none") and scene.known:
            return links.by_id(marked.link, scene)
        if marked.link:
            openers = [way.unit for way in state.tree.ways if way.unit is not None]
            groups = [openers, steps] if code in ("or", "in") else [steps, openers]
            groups.append([*range(scene.known)])
            groups.append([other for other in range(scene.known, scene.known + len(scene.clauses)) if other != unit])
            if code == "goto":
                groups.insert(1, [o for o in groups[-1] if o > unit and scene.clause(o).one("action")])
            for group in groups:
                if (link := links.by_words(marked.link, unit, scene, group)) is not None:
                    return [link]
            raise MarkupError(f"no clause holds the words of >{marked.link}")
        if code == "or":
            return self._other_way(unit)
        if self.form == "chat" and (link := self._told_in_other_words(unit, code, steps)):
            return link
        if self.form == "chat" and code in ("after", "before", "while", *_TAKES_A_STEP):
            link = links.guessed(unit, scene, steps, needs_verb=code not in _TAKES_A_STEP)
            is_new = code not in _TAKES_A_STEP and scene.clause(unit).one("action") and not scene.known
            return [link] if link is not None else [NOTHING] if is_new and not marked.closes else None
        if code in ("goto", "in"):
            raise MarkupError("this code needs a link")
        is_late = (
            code == "if"
            and unit == scene.known > 0
            and any(said & stems(e.label) for e in scene.elements if e.kind == "step")
        )
        is_open = self.form == "chat" and (is_late or code not in ("if", "step"))
        return None if is_open or code in (*HANDLERS, *CORRECTIONS, "ref") else [NOTHING]

    def _told_in_other_words(self, unit: int, code: str, steps: list[int]) -> list[int] | None:
        """The links that a chat's pointing words give: "before that", "the last one", "it"."""
        clause, last = self.scene.clause(unit), self.state.last_step
        pointer = fold(clause.words("pointer"))
        if last is None or code not in ("after", "before", *_TAKES_A_STEP):
            return None
        if (
            code == "before"
            and clause.one("action")
            and not re.search(r"before (?!th(?:at|is))|antes de (?!es[ot])", fold(clause.text))
        ):
            return [NOTHING] if not self.scene.is_known(last) else None
        if re.fullmatch(r"(?:the|el) (?:last|ultimo)(?: one| step| paso)?", pointer):
            return [max(steps)]
        is_that = re.fullmatch(r"(?:it|that|this|es[eo]|est[eo])(?: one| step| paso)?", pointer)
        return [last, THAT] if is_that and not clause.one("action") else None

    def _other_way(self, unit: int) -> list[int] | None:
        state, tree = self.state, self.state.tree
        around = [fork for fork in tree.forks_around(state.cursor.way) if fork not in self.closed]
        choices = [f for f in around[self.closes :] or around if tree.forks[f].kind not in ("parallel", "each")]
        is_beside_a_step = state.run_sentence == self.scene.clause(unit).sentence and state.run[-1] == state.last_step
        if not choices and is_beside_a_step and state.last_step is not None:
            return [state.last_step]
        choices += [index for index, fork in reversed(tree.forks.items()) if fork.kind == "choice"]
        return self._openers(choices[0]) if choices else None

    def _openers(self, fork: int) -> list[int]:
        tree = self.state.tree
        units = [tree.forks[fork].unit, *(tree.ways[way].unit for way in tree.forks[fork].ways)]
        return [unit for unit in units if unit is not None]

    def _as_parsed(self, unit: int, code: str, right: list[int] | None) -> tuple[str, list[int] | None]:
        """The markup says what words mean. The parser's codes say what they do to the tree."""
        state, scene = self.state, self.scene
        link, acts = right[0] if right else None, bool(scene.clause(unit).one("action"))
        is_trailing = moves.is_trailing(state, unit, scene)
        is_step = link is not None and link >= 0 and link in state.tree.holder
        if code == "step" and not acts:
            return "x", [NOTHING]
        if self.form == "chat" and code == "or" and (way := self._same_way(unit)) is not None:
            return "in", [way]
        if self.form == "chat" and code == "before" and acts and self._told_in_other_words(unit, code, []):
            return "after", [NOTHING]
        if code == "or" and right is None:
            return "if", [NOTHING]
        if code == "or" and link is not None and (fork := moves.choice_of(state, link)) is not None:
            return code, self._openers(fork)
        if link == MISSING and code in STORY:
            return ("if", [NOTHING]) if code == "if" else ("x", [NOTHING])
        if code in ("after", "before", "while") and link == NOTHING:
            following = [marked.code for marked in self.sample.message.marks[unit - scene.known + 1 :]]
            as_while = "fork" if following[:1] == ["par"] or not state.tree.holder else "par"
            plain = as_while if code == "while" else "step" if (code == "after") != is_trailing else code
            return plain if acts else "x", right
        if self.form == "text" and link is not None and link >= scene.known and not is_step:
            if code == "after" and state.tree.way_opened_by(link) is not None:
                return "in", right
            if code in ("after", "before", "while", "ref"):
                return "ref", None
            if code in ("if", "par", *HANDLERS):
                return code, None if code in HANDLERS else [NOTHING]
            if code == "goto" and link not in moves.links(code, unit, state, scene):
                return code, self._step_near(link, unit)
        if self.form == "text" and code == "in" and link is not None and state.tree.way_opened_by(link) is None:
            return ("after", right) if is_step and not acts else ("step" if acts else "x", [NOTHING])
        is_moving = [move.code for move in state.moves[-1:]] == ["move"]
        if code in ("after", "if") and is_step and link is not None and not is_moving:
            spot = state.tree.before(state.run[0]) if is_trailing and code == "after" else self._closed_spot()[0]
            if state.follows(link, spot, scene) and (code == "after" or spot == state.tree.after(link)):
                return ("ref", right) if code == "after" else ("if", [NOTHING])
        return code, right

    def _same_way(self, unit: int) -> int | None:
        """The way, of a choice that has two already, whose condition the clause repeats."""
        scene, tree = self.scene, self.state.tree
        said = scene.clause(unit).words("value")
        for way in reversed(tree.ways):
            if said and way.fork and way.unit is not None and len(tree.forks[way.fork].ways) > 1:
                old = (
                    scene.elements[way.unit].label
                    if scene.is_known(way.unit)
                    else scene.clause(way.unit).words("value")
                )
                if (
                    stems(said)
                    and stems(old) == stems(said)
                    and has_negation(old) == has_negation(said)
                    and not numbers(said)
                ):
                    return way.unit
        return None

    def _step_near(self, link: int, unit: int) -> list[int] | None:
        """A jump to a heading or a condition goes to the first step that follows it."""
        legal = [other for other in moves.links("goto", unit, self.state, self.scene) if other >= link]
        return [min(legal)] if legal else None

    def _closed_spot(self) -> tuple[Spot, list[int]]:
        """The spot that the writer's plus signs mean, and the forks that they close."""
        state, tree = self.state, self.state.tree
        spots = state.spots()
        if spots[-1] == Spot(state.answer or -1, 0) != state.cursor:
            if self.sample.message.asked and not self.closes:
                return spots[-1], []
            spots.pop()
        around = tree.forks_around(state.cursor.way)
        is_reminded = (
            bool(around) and tree.forks[around[0]].kind == "remind" and bool(tree.ways[state.cursor.way].items)
        )
        closes = max(self.closes, is_reminded and self._is_new_thought())
        leaving = [fork for fork in around if fork not in self.closed][:closes]
        if not closes:
            is_behind = spots[0] != tree.end_of(spots[0].way) and self._is_new_thought() and not state.is_pinned
            return spots[-1] if is_behind else spots[0], []
        if not leaving:
            return spots[-1], []
        inside = [spot for spot in spots if leaving[-1] in tree.forks_around(spot.way)]
        outside = [spot for spot in spots if spot not in inside]
        passed = [spot.way for spot in tree.outwards(inside[-1])] if inside else []
        is_same = bool(inside) and all(tree.is_only_way_on(w) for w in passed if leaving[-1] in tree.forks_around(w))
        return inside[-1] if is_same or not outside else outside[0], leaving

    def _is_new_thought(self) -> bool:
        """A text goes on at its end after a sentence that reached back. A chat's addition goes on where it began."""
        unit = self.scene.known + len(self.sample.lessons)
        following = self.state.tree.ways[self.state.cursor.way].items[self.state.cursor.at :]
        is_same_sentence = self.state.run_sentence == self.scene.clause(unit).sentence
        return not is_same_sentence and not any(map(self.scene.is_known, following))

    def _spot(self) -> tuple[Spot, Choice | None]:
        spot, leaving = self._closed_spot()
        self.closed.update(leaving)
        spots = self.state.spots()
        if len(spots) == 1:
            return spot, None
        units = [signs.unit_of(self.state, other) for other in spots]
        shown = [signs.of_spot(self.state, other, rank) for rank, other in enumerate(spots)]
        return spot, Choice(units, shown, [other == spot for other in spots])
