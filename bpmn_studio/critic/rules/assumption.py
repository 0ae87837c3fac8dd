"""The analyst drew a step, a wait or a decision of which it was not sure."""

from collections.abc import Iterator

from bpmn_studio.critic.findings import Finding
from bpmn_studio.critic.routes import gateway_type
from bpmn_studio.critic.rulebook import rule
from bpmn_studio.critic.survey import Survey
from bpmn_studio.critic.wording import Wording
from bpmn_studio.process.edits import Confirm, Remove, Retype
from bpmn_studio.process.evidence import quote_of
from bpmn_studio.process.nodes import AnyGatewayNode, EndEventNode, StartEventNode


@rule(140)
def check(survey: Survey, wording: Wording) -> Iterator[Finding]:
    routes, names = survey.routes, survey.names
    for node in survey.nodes:
        if node.origin != "assumed" or isinstance(node, StartEventNode | EndEventNode):
            continue
        if not isinstance(node, AnyGatewayNode):
            doer = names.role(node.id)
            words = wording.about(node.id, step=f"{names.of(node.id)} ({doer})" if doer else names.of(node.id))
            keep = words.option("keep", Confirm(targets=[node.id]), means="yes")
            finding = words.finding([keep, words.option("remove", Remove(target=node.id), means="no")])
            if quote := quote_of(routes.artifact, node.id):
                finding = finding.model_copy(update={"message": words.say("read_message", quote=names.quote(quote))})
            yield finding
        elif routes.is_split(node.id):
            yield _ask_about_split(survey, wording, node)


def _ask_about_split(survey: Survey, wording: Wording, split: AnyGatewayNode) -> Finding:
    routes, names = survey.routes, survey.names
    branches = [edge.target_id for edge in routes.outs[split.id]]
    words = wording.about(split.id, steps=names.all_of(node for b in branches for node in names.onwards_from(b)[:1]))
    join = routes.join_of(split.id)
    own = [split.id, *(e.id for e in routes.outs[split.id]), *([join] if join and routes.is_join(join) else [])]
    confirm = Confirm(targets=own)
    choices = [words.option("right", confirm, means="yes")]
    drawn = gateway_type(split)
    if drawn and join and not any(routes.goes_back(edge) for edge in routes.outs[split.id]):
        if drawn == "Parallel":
            choices.append(words.option("one", confirm, Retype(target=split.id, kind="exclusive", with_partner=True)))
        else:
            choices.append(words.option("all", confirm, Retype(target=split.id, kind="parallel", with_partner=True)))
    return words.finding(choices, variant="parallel" if drawn == "Parallel" else "choice")
