"""Knocks one thing out of each of many complete processes, and has the studio interview someone about it.

python -m benchmarks.gaps DATA_FOLDER [--generated 150] [--seed 0]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from random import Random

from benchmarks.gaps_knockouts import KNOCK_OUTS, Gap
from benchmarks.gaps_processes import generated_processes, public_processes
from benchmarks.gaps_respondent import Behaviour, Respondent, is_known_sound, model_of
from bpmn_studio.base.settings import Settings
from bpmn_studio.critic.review import review
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow
from bpmn_studio.studio import Studio

QUESTIONS = 3


@dataclass(frozen=True)
class Outcome:
    """`asked_at` counts from 1, and is None if no question within the limit was about the gap."""

    name: str
    kind: str
    asked_at: int | None
    questions: int
    is_restored: bool


@dataclass
class Results:
    outcomes: list[Outcome] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    must_fix_when_whole: dict[str, list[str]] = field(default_factory=dict)


def knock_out(artifact: ProcessArtifact, used: Counter[str], random: Random) -> tuple[str, Gap] | None:
    """Of the kinds that the process has room for, the one that has been used least."""
    flow = Flow(artifact)
    for kind in sorted(KNOCK_OUTS, key=lambda each: used[each.__name__]):
        damages = list(kind(artifact, flow))
        random.shuffle(damages)
        for damage in damages:
            gap = damage()
            # Another type of join is no gap if the process still works with it.
            if kind.__name__ != "join_type" or not is_known_sound(model_of(gap.damaged)):
                return kind.__name__, gap
    return None


def interview(studio: Studio, respondent: Respondent) -> tuple[int | None, int, bool]:
    studio = studio.as_user(studio.user, respondent)
    gap = respondent.gap
    interview_id = studio.create(gap.damaged.language or "en", gap.damaged)
    view, asked_at, questions = studio.view(interview_id), None, 0
    while view.question and questions < QUESTIONS:
        questions += 1
        if asked_at is None and gap.near.intersection(view.question.about):
            asked_at = questions
        answer = respondent.answer(view.question, view.artifact)
        if answer and answer.option is not None:
            studio.choose(interview_id, answer.option)
        else:
            studio.say(interview_id, "…")
        view = studio.view(interview_id)
        if respondent.is_restored(view.artifact):
            return asked_at, questions, True
    return asked_at, questions, False


def measure(studio: Studio, processes: Iterable[tuple[str, ProcessArtifact]], seed: int) -> Results:
    results, used, random = Results(), Counter[str](), Random(seed)
    for name, artifact in processes:
        model = model_of(artifact)
        if not is_known_sound(model):
            results.left_out.append(name)
            continue
        if must_fix := review(artifact, "en").must_fix:
            results.must_fix_when_whole[name] = [finding.message for finding in must_fix]
        if damage := knock_out(artifact, used, random):
            kind, gap = damage
            used[kind] += 1
            results.outcomes.append(
                Outcome(name, kind, *interview(studio, Respondent(artifact, Behaviour(model), gap)))
            )
    return results


def _row(title: str, outcomes: list[Outcome]) -> str:
    asked = sum(outcome.asked_at is not None for outcome in outcomes)
    restored = sum(outcome.is_restored for outcome in outcomes)
    count = len(outcomes) or 1
    questions = sum(outcome.questions for outcome in outcomes) / count
    return f"{title:12}{len(outcomes):6}{asked / count:9.1%}{restored / count:10.1%}{questions:17.2f}"


def report(results: Results) -> None:
    outcomes = results.outcomes
    print(f"{'gap':12}{'count':>6}{'asked':>9}{'restored':>10}{'questions a gap':>17}")
    for kind in KNOCK_OUTS:
        print(_row(kind.__name__, [outcome for outcome in outcomes if outcome.kind == kind.__name__]))
    print(_row("public", [outcome for outcome in outcomes if not outcome.name.startswith("generated")]))
    print(_row("all", outcomes))
    for outcome in outcomes:
        if not outcome.is_restored or outcome.asked_at is None:
            print(f"{'not restored' if outcome.asked_at else 'not asked'}: {outcome.kind} in {outcome.name}")
    print(f"left out, as the token game finds them unsound or too large: {len(results.left_out)}")
    print(f"whole processes with a must-fix finding: {len(results.must_fix_when_whole)}")
    for name, messages in results.must_fix_when_whole.items():
        print(f"  {name}: {' '.join(messages)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--generated", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    processes = chain(public_processes(options.data), islice(generated_processes(options.seed), options.generated))
    with tempfile.TemporaryDirectory() as home, Studio(Settings(home=Path(home), database_url=None)) as studio:
        report(measure(studio, processes, options.seed))


if __name__ == "__main__":
    main()
