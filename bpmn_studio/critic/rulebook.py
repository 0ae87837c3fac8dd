"""Every rule, the most valuable first, with its severity and the criterion that it guards."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bpmn_studio.critic.findings import CriterionName, Finding, Severity
from bpmn_studio.critic.rules import (
    assumed_end,
    assumed_otherwise,
    assumed_start,
    assumption,
    broken_element,
    check_cannot_fail,
    dead_step,
    deadlock,
    double_work,
    duplicate_role,
    duplicate_step,
    endless_loop,
    no_deadline,
    no_end,
    no_failure_path,
    no_owner,
    no_start,
    no_trigger,
    numeric_conditions,
    one_way_decision,
    open_end,
    possible_outsider,
    repeated_notice,
    self_approval,
    silent_rejection,
    unlabelled_branch,
    unnamed_outcome,
    unproduced_document,
)
from bpmn_studio.critic.survey import Survey
from bpmn_studio.critic.wording import Wording


class Rule(NamedTuple):
    check: Callable[[Survey, Wording], Iterator[Finding]]
    severity: Severity = "worth_asking"
    criterion: CriterionName | None = None

    @property
    def name(self) -> str:
        return self.check.__module__.rpartition(".")[2]


RULES = (
    Rule(broken_element.check, "must_fix", "continuity"),
    Rule(endless_loop.check, "must_fix", "continuity"),
    Rule(one_way_decision.check, "must_fix"),
    Rule(no_start.check, "must_fix", "start"),
    Rule(no_end.check, "must_fix", "end"),
    Rule(dead_step.check, "must_fix", "continuity"),
    Rule(deadlock.check, "must_fix", "continuity"),
    Rule(double_work.check, "must_fix"),
    Rule(unlabelled_branch.check, "must_fix"),
    Rule(no_owner.check, "must_fix", "responsible"),
    # A guess that shapes the diagram is worth more than confirming its two ends.
    Rule(assumed_otherwise.check),
    Rule(assumed_start.check, "must_fix", "start"),
    Rule(open_end.check, "must_fix", "end"),
    Rule(assumption.check),
    Rule(numeric_conditions.check),
    Rule(duplicate_role.check),
    Rule(check_cannot_fail.check),
    Rule(self_approval.check),
    Rule(assumed_end.check),
    Rule(silent_rejection.check),
    Rule(no_deadline.check),
    Rule(duplicate_step.check),
    Rule(repeated_notice.check),
    Rule(no_trigger.check),
    Rule(unproduced_document.check),
    Rule(no_failure_path.check),
    Rule(possible_outsider.check),
    Rule(unnamed_outcome.check),
)
