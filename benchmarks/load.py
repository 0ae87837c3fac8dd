"""50 interviews at once on two processes and PostgreSQL; the rate at which that breaks; and a turn beside a bare graph.

    python -m benchmarks.load [--interviews 50] [--seconds 60]

Each process holds one `Studio` with the embedded analyst and a thread for each interview, as the app does. A message's
time runs from the moment that it was due until its turn has finished and the view has been read again. Streamlit's
own drawing is not included.
"""

import argparse
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from multiprocessing.connection import Connection
from typing import NamedTuple, TypedDict

from langgraph.graph import START, StateGraph

from benchmarks.storage_workload import DATABASES, ROLES, THINGS, VERBS, fresh, processes, thirty_steps
from bpmn_studio.base.errors import StudioError
from bpmn_studio.base.settings import Settings
from bpmn_studio.storage.saver import checkpoint_address
from bpmn_studio.storage.store import open_store
from bpmn_studio.studio import Studio, User

_PROCESSES = 2
_USUAL_INTERVAL = 10.0
_RAMP_SECONDS = 12
_LIMIT_SECONDS = 1.0


class Sample(NamedTuple):
    seconds: float
    failed: bool
    changed: bool


class BareState(TypedDict):
    text: str


def sentence(number: int) -> str:
    """Adds a step somewhere, or takes it out again."""
    if number % 2:
        return "Remove the step where the customs form is stamped."
    step = f"{VERBS[number // 2 % 6].lower()} the {THINGS[number // 2 % 5]}"
    return f"I forgot something: after we {step}, the {ROLES[number % 5].lower()} stamps the customs form."


class Talker:
    def __init__(self, studio: Studio, number: int) -> None:
        self._studio = studio.as_user(User(f"user{number}@example.com", f"User {number}"))
        self._interview = self._studio.create("en", thirty_steps())
        self._sentences = map(sentence, count(2 * number))
        self._dice = random.Random(number)

    def send(self, due: float) -> Sample:
        try:
            turn = self._studio.say(self._interview, next(self._sentences))
            self._studio.view(self._interview)
        except StudioError:
            return Sample(time.perf_counter() - due, True, False)
        return Sample(time.perf_counter() - due, turn.failure is not None, bool(turn.changes))

    def talk(self, interval: float, seconds: float) -> list[Sample]:
        began, samples = time.perf_counter(), []
        due = began + self._dice.uniform(0, interval)
        while due < began + seconds:
            time.sleep(max(0, due - time.perf_counter()))
            samples.append(self.send(due))
            due += interval
        return samples


def _serve(settings: Settings, numbers: range, orders: Connection) -> None:
    with Studio(settings) as studio, ThreadPoolExecutor(len(numbers)) as pool:
        talkers = [Talker(studio, number) for number in numbers]
        # The model is loaded with the first message, as on a server that has been up for a while.
        Talker(studio, 1000 + numbers.start).send(0)
        orders.send("ready")
        while order := orders.recv():
            talks = [pool.submit(talker.talk, *order) for talker in talkers]
            orders.send([sample for talk in talks for sample in talk.result()])


def ramp(settings: Settings, interviews: int, seconds: float) -> None:
    pipes = [processes().Pipe() for _ in range(_PROCESSES)]
    servers = [
        processes().Process(target=_serve, args=(settings, range(n, interviews, _PROCESSES), theirs), daemon=True)
        for n, (_, theirs) in enumerate(pipes)
    ]
    for server, (_, theirs) in zip(servers, pipes, strict=True):
        server.start()
        theirs.close()
    for ours, _ in pipes:
        ours.recv()
    for multiple in count(1):
        interval = _USUAL_INTERVAL / multiple
        for ours, _ in pipes:
            ours.send((interval, seconds if multiple == 1 else _RAMP_SECONDS))
        samples: list[Sample] = [sample for ours, _ in pipes for sample in ours.recv()]
        cuts = statistics.quantiles([sample.seconds for sample in samples], n=100, method="inclusive")
        errors = sum(sample.failed for sample in samples)
        print(
            f"{interviews / interval:.0f} messages a second: {len(samples)} turns"
            f" ({sum(sample.changed for sample in samples)} changed the process), {errors} errors,"
            f" median {cuts[49]:.2f} s, 95th percentile {cuts[94]:.2f} s",
            flush=True,
        )
        if errors or cuts[94] > _LIMIT_SECONDS:
            break
    for server, (ours, _) in zip(servers, pipes, strict=True):
        ours.send(None)
        server.join()


def beside_a_bare_graph(settings: Settings, turns: int = 30) -> str:
    """Medians, the two taking turns. The bare graph has as many nodes as our turn ran, and they do nothing."""
    with Studio(settings) as studio, open_store(settings) as store:
        interview = studio.create("en", thirty_steps())
        nodes = len(studio.say(interview, sentence(0)).timings)
        graph = StateGraph(BareState).add_sequence([(f"node{n}", lambda state: state) for n in range(nodes)])
        bare = graph.add_edge(START, "node0").compile(checkpointer=store.saver)
        rows = []
        for number in range(1, turns + 1):
            began = time.perf_counter()
            turn = studio.say(interview, sentence(number))
            between = time.perf_counter()
            bare.invoke({"text": sentence(number)}, checkpoint_address("bare"), durability="sync")
            rows.append((between - began, sum(took for _, took in turn.timings), time.perf_counter() - between))
    ours, inside, theirs = (1000 * statistics.median(column) for column in zip(*rows, strict=True))
    return f"a turn takes {ours:.0f} ms, {inside:.0f} of them inside its {nodes} nodes; the bare graph {theirs:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interviews", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60, help="at the usual rate")
    options = parser.parse_args()
    for database in DATABASES:
        with fresh(database) as (settings, server):
            print(f"{database}: {beside_a_bare_graph(settings)}", flush=True)
            if server:
                ramp(settings.model_copy(update={"turns_per_minute": 10_000}), options.interviews, options.seconds)


if __name__ == "__main__":
    main()
