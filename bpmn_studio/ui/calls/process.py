"""Other ways of looking at the process, fetched when their tab or panel opens."""

import hashlib

from bpmn_studio.diagram.dot import to_dot
from bpmn_studio.explain import scenarios as stories
from bpmn_studio.explain.answers import evidence_for
from bpmn_studio.process.flow import Flow
from bpmn_studio.ui.preview import preview_of
from bpmn_studio.ui.visit import Graph, Json, Visit


def evidence(visit: Visit, interview: str, element: str) -> list[str]:
    return evidence_for(visit.studio.artifact(interview), element, visit.language)


def xml(visit: Visit, interview: str) -> str:
    return visit.studio.export(interview, "bpmn").data.decode()


def graph(visit: Visit, interview: str) -> Json:
    """The page draws it with `st.graphviz_chart`, in a container with this key."""
    dot = to_dot(visit.studio.artifact(interview))
    visit.graph = Graph(f"graph-{hashlib.sha256(dot.encode()).hexdigest()[:16]}", dot)
    return {"key": visit.graph.key}


def scenarios(visit: Visit, interview: str) -> list[Json]:
    """`stops` are the places in `path` that are worth a pause: no flows, and no joins."""
    view = visit.studio.view(interview)
    flow = Flow(view.artifact)
    stops = {key for key in flow.nodes if flow.is_split(key) or not flow.is_join(key)}
    return [
        {"title": story.title, "path": story.path, "stops": [i for i, key in enumerate(story.path) if key in stops]}
        for story in stories.scenarios(view.artifact, view.language)
    ]


def preview(visit: Visit, interview: str, question_key: str, option: int, diagram: str | None) -> Json | None:
    """What an option of the pending question would do. None if there is nothing to show, or the question has gone."""
    view = visit.studio.view(interview)
    choices = view.question.choices if view.question and view.question.key == question_key else []
    if not 0 <= option < len(choices):
        return None
    now = view.artifact if view.artifact.nodes else view.artifact.model_copy(update={"language": view.language})
    return preview_of(now, choices[option].edits, visit.language, diagram)


CALLS = (evidence, xml, graph, scenarios, preview)
