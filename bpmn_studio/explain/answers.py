"""Answers questions about a process from the artifact alone, and says where each element came from."""

from collections.abc import Callable, Sequence

from bpmn_studio.base.language import Language
from bpmn_studio.base.text import capitalised, shortened
from bpmn_studio.critic.naming import Names
from bpmn_studio.critic.routes import Routes
from bpmn_studio.explain.narration import Narrator
from bpmn_studio.explain.queries import cases, counts, facts, neighbours, shape, times
from bpmn_studio.explain.queries.query import Query
from bpmn_studio.locales.catalogue import quoted, say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.evidence import Decision, decisions, quotation
from bpmn_studio.process.nodes import ActivityNode

LONGEST_QUOTE = 240
_CHANGES = ("rename", "reassign", "retype", "move", "confirm", "attach_note", "merge_lanes")
_ANSWERS: dict[str, Callable[[Query], list[str]]] = {
    "who": neighbours.who,
    "role": neighbours.who,
    "after": neighbours.after,
    "before": neighbours.before,
    "if": cases.what_if,
    "when": cases.when,
    "has": facts.has,
    "should": facts.should,
    "other": facts.facts,
    "count": counts.count,
    "time": times.time,
    "start": shape.start,
    "end": shape.end,
    "parallel": shape.parallel,
    "loop": shape.loop,
}


def answer(
    artifact: ProcessArtifact,
    kind: str,
    targets: Sequence[str],
    language: Language,
    *,
    words: str = "",
    is_missing: bool = False,
) -> str | None:
    """None if the process does not say. `targets` are the ids of nodes, flows, lanes or pools.

    `is_missing`: the question names something that the process does not have. `words` are the user's.
    """
    narrator = Narrator(Names(Routes(artifact), language))
    query = Query.about(narrator, targets, words)
    if is_missing and kind == "should":
        lines = [query.say("your_call"), *facts.missing(query, kind)]
    elif is_missing:
        lines = facts.missing(query, kind)
    elif kind == "why":
        lines = [line for target in targets for line in _why(narrator, target)]
    elif kind not in _ANSWERS or not narrator.names.numbers or (targets and not query.has_targets):
        return None
    else:
        lines = _ANSWERS[kind](query)
    return "\n".join(dict.fromkeys(capitalised(line) for line in lines if line)) or None


def _why(narrator: Narrator, element_id: str) -> list[str]:
    names = narrator.names
    evidence = evidence_for(narrator.routes.artifact, element_id, names.language)
    if evidence and element_id in narrator.routes.nodes:
        return [narrator.say("answer.why", step=names.of(element_id)), *evidence]
    return evidence


def evidence_for(artifact: ProcessArtifact, element_id: str, language: Language) -> list[str]:
    """Where an element came from and what has been said of it since, oldest first. Empty if there is no such one."""
    parts = (artifact.nodes, artifact.edges, artifact.lanes, artifact.pools, artifact.message_flows)
    element = next((each for part in (*parts, artifact.data_objects) for each in part if each.id == element_id), None)
    if element is None:
        return []
    entries = decisions(artifact, element_id)
    if not entries and (steps := [node.id for node in artifact.nodes if node.lane_id == element_id]):
        # A lane is there because of the first step in it.
        activities = [node.id for node in artifact.nodes if node.id in steps and isinstance(node, ActivityNode)]
        entries = decisions(artifact, activities[0])[:1] if activities else []
    if element.origin == "imported" and not any(entry.action == "import" for entry in entries):
        imports = [entry for entry in decisions(artifact) if entry.action == "import"]
        entries = [*imports[-1:], *entries]
    lines = [_in_words(entry, language) for entry in entries]
    return list(dict.fromkeys(lines)) or [say(f"critic_telling.evidence.no_record_{element.origin}", language)]


def _in_words(entry: Decision, language: Language) -> str:
    def words(key: str, **values: object) -> str:
        return say(f"critic_telling.evidence.{key}", language, **values)

    quote = quoted(shortened(quotation(entry), LONGEST_QUOTE), language) if entry.quote else None
    where = [quoted(entry.file, language) if entry.file else None, entry.place]
    if entry.turn is not None and not entry.file:
        where.append(
            words(
                "turn_of" if entry.interview else "turn",
                number=entry.turn,
                name=quoted(entry.interview or "", language),
            )
        )
    place = ", ".join(filter(None, where))
    if entry.action == "import":
        return words("imported", place=place) if place else words("no_record_imported")
    if entry.origin == "edited":
        what = words("by_hand")
    elif entry.origin == "assumed":
        what = words("assumed_from", quote=quote) if quote else words("assumed")
    elif entry.question and quote:
        what = words("answered", question=quoted(shortened(entry.question, LONGEST_QUOTE), language), quote=quote)
    else:
        what = words("written" if entry.file else "said", quote=quote) if quote else words("stated")
    change = f"{words(entry.action)}: " if entry.action in _CHANGES else ""
    return capitalised(f"{change}{what} ({place})." if place else f"{change}{what}.")
