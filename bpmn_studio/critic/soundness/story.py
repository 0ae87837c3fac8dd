"""Tells a fault as what would happen at work."""

from bpmn_studio.base.text import capitalised
from bpmn_studio.critic.naming import Names
from bpmn_studio.critic.soundness.faults import Fault
from bpmn_studio.process.nodes import ActivityNode, EndEventNode


def tell(fault: Fault, names: Names) -> str:
    if fault.kind == "deadlock":
        return capitalised(_deadlock(fault, names))
    if fault.kind == "double_work":
        return capitalised(_double_work(fault, names))
    return capitalised(names.say(f"critic.story.{fault.kind}", step=names.of(fault.at)))


def sources_of(fault: Fault, names: Names) -> list[str]:
    """The steps that a deadlock waits for, or those from which work arrives twice."""
    routes = names.routes
    senders = {message.id: message.source_id for message in routes.artifact.message_flows}
    sources = [routes.edges[flow].source_id if flow in routes.edges else senders.get(flow) for flow in fault.flows]
    return [step for source in sources if source for step in names.up_to(source)[:1]]


def case_of(fault: Fault, names: Names) -> str:
    """The choice that leads to the fault, as a clause, or "" if every run meets it."""
    is_chosen = fault.fork and (names.routes.is_choice(fault.fork) or names.routes.boundaries[fault.fork])
    return names.when(fault.taken[0]) if is_chosen and len(fault.taken) == 1 else ""


def _deadlock(fault: Fault, names: Names) -> str:
    following = names.onwards_from(fault.at)
    doer = names.doer(following[0]) if following else None
    # What has been done is not what is missing, even if an empty branch starts there.
    missing = [step for step in sources_of(fault, names) if step not in fault.path]
    if fault.is_about_message:
        kind = "no_message"
    elif not missing:
        kind = "never_arrives"
    else:
        kind = "never_done" if case_of(fault, names) else "comes_later"
    is_last = all(isinstance(names.routes.nodes[node], EndEventNode) for node in following)
    waits = names.say(
        "critic.story.cannot_finish" if is_last else "critic.story.waits",
        who=doer or names.say("critic.name.process"),
        next=names.all_of(following),
    )
    story = names.say(f"critic.story.{kind}", missing=names.all_of(missing or sources_of(fault, names)), waits=waits)
    return f"{case}, {story}" if (case := case_of(fault, names)) else story


def _double_work(fault: Fault, names: Names) -> str:
    if fault.is_about_message:
        return names.say("critic.story.message_twice", step=names.of(fault.at))
    if fault.is_about_errand:
        return names.say("critic.story.errand_twice", step=names.onwards(fault.at))
    following = names.onwards_from(fault.at)
    is_work = any(isinstance(names.routes.nodes[node], ActivityNode) for node in following)
    twice = names.say("critic.story.done_twice" if is_work else "critic.story.ends_twice", next=names.all_of(following))
    sources = list(dict.fromkeys(sources_of(fault, names)))
    if len(sources) < 2:
        return names.say("critic.story.arrives_twice", twice=twice)
    return names.say("critic.story.both_arrive", steps=names.all_of(sources), twice=twice)
