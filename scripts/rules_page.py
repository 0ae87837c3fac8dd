"""Writes docs/rules.md from the rules and their examples: `python -m scripts.rules_page`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

from bpmn_studio.critic.review import review
from bpmn_studio.critic.routes import gateway_type
from bpmn_studio.critic.rulebook import RULES, Rule
from bpmn_studio.process import nodes as n
from bpmn_studio.process.artifact import ProcessArtifact
from tests.critic.examples import EXAMPLES

PAGE = Path(__file__).parent.parent / "docs" / "rules.md"
SEVERITIES = {"must_fix": "must fix", "worth_asking": "worth asking"}
MARKS: dict[str | None, str] = {"Exclusive": "×", "Parallel": "+", "Inclusive": "○"}
INTRODUCTION = """# Rules

<!-- Written by `python -m scripts.rules_page`. Change the rules, their examples or that script, and not this page. -->

A *must fix* finding blocks approval. One that is *worth asking* can be dismissed, and stays dismissed. The rules are
listed in the order in which their findings are reported. In the pictures, dashed outlines and arrows are assumed.
[The critic](critic.md) explains how they work and how to add one.
"""


def page() -> str:
    table = ["| rule | severity | criterion | finds |", "|---|---|---|---|"]
    table += [
        f"| [`{r.name}`](#{r.name}) | {SEVERITIES[r.severity]} | {r.criterion or ''} | {_summary(r)} |" for r in RULES
    ]
    return "\n".join([INTRODUCTION, *table, *(line for rule in RULES for line in _entry(rule)), ""])


def _summary(rule: Rule) -> str:
    return inspect.getdoc(inspect.getmodule(rule.check)) or ""


def _entry(rule: Rule) -> Iterator[str]:
    wrong, right = EXAMPLES[rule.name].wrong[0], EXAMPLES[rule.name].right[0]
    question = next(finding.question for finding in review(wrong, "en").findings if finding.rule == rule.name)
    assert question is not None
    yield from ("", f"## {rule.name}", "", f"{_summary(rule)} {question.context_reason}", "")
    yield from ("```mermaid", "flowchart TB", *_picture("Wrong", wrong), *_picture("Right", right))
    yield from ("  Wrong ~~~ Right", "```", "", f"> {question.question_text}", ">")
    yield from (f"> - {option}" for option in question.options)
    if question.template:
        yield f"> - *or type {({'role': 'a role', 'steps': 'the steps'}).get(question.expects, 'a few words')}*"


def _picture(title: str, artifact: ProcessArtifact) -> Iterator[str]:
    names = {node.id: f"{title[0]}{index}" for index, node in enumerate(artifact.nodes)}
    yield from (f"  subgraph {title}", "    direction LR")
    for node in artifact.nodes:
        yield f"    {names[node.id]}{_shape(node)}"
        if node.origin == "assumed":
            yield f"    style {names[node.id]} stroke-dasharray: 4 4"
        if isinstance(node, n.BoundaryEventNode):
            yield f"    {names[node.attached_to_ref]} --- {names[node.id]}"
    for edge in artifact.edges:
        arrow = ("-.->" if edge.origin == "assumed" else "-->") + (f'|"{edge.condition}"|' if edge.condition else "")
        yield f"    {names[edge.source_id]} {arrow} {names[edge.target_id]}"
    yield from (f"    {names[link.source_ref]} -.- {names[link.target_ref]}" for link in artifact.data_associations)
    yield "  end"


def _shape(node: n.BPMNNode) -> str:
    if isinstance(node, n.AnyGatewayNode):
        return '{"' + f"{MARKS.get(gateway_type(node), '⬠')} {node.label}".strip() + '"}'
    if isinstance(node, n.ActivityNode):
        doer = node.role or ("automatic" if isinstance(node, n.AUTOMATIC_TASKS) else "nobody")
        return f'("{node.label}<br>{doer}")'
    return f'(["{node.label}"])' if isinstance(node, n.EventNode) else f'[/"{node.label}"/]'


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
