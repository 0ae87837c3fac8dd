"""Soundness: no flow ever holds two tokens, every reachable state can finish, and every task can run."""

from bpmn_studio.base.language import Language
from bpmn_studio.critic.naming import Names
from bpmn_studio.critic.routes import Routes
from bpmn_studio.critic.soundness.faults import Fault, diagnose
from bpmn_studio.critic.soundness.reduction import reduce
from bpmn_studio.critic.soundness.search import BUDGET, OverBudgetError, Search
from bpmn_studio.critic.soundness.story import tell
from bpmn_studio.critic.soundness.translation import to_net
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.nodes import ComplexGatewayNode, Value


class Verdict(Value):
    """`sound` is None if it is undecided. `story` tells the fault, or says why there is no verdict."""

    sound: bool | None
    fault: Fault | None = None
    story: str = ""


def check_soundness(artifact: ProcessArtifact, language: Language = "en", *, budget: int = BUDGET) -> Verdict:
    return judge(Names(Routes(artifact), language), budget=budget)


def judge(names: Names, *, budget: int = BUDGET) -> Verdict:
    routes = names.routes
    if any(isinstance(node, ComplexGatewayNode) and routes.is_join(node.id) for node in routes.nodes.values()):
        return Verdict(sound=None, story=say("critic.story.complex_join", names.language))
    try:
        fault = find_fault(routes, budget=budget)
    except OverBudgetError:
        return Verdict(sound=None, story=say("critic.story.over_budget", names.language))
    return Verdict(sound=False, fault=fault, story=tell(fault, names)) if fault else Verdict(sound=True)


def find_fault(routes: Routes, *, budget: int = BUDGET, work_only: bool = False) -> Fault | None:
    """Raises `OverBudgetError`."""
    net = to_net(routes, work_only=work_only)
    reduce(net)
    found = Search(net, budget).find_fault()
    return diagnose(found, net, routes) if found else None
