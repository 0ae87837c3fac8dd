"""How storage and opening grow with the turns, and how fast a large library lists and searches.

python -m benchmarks.storage_size [--turns 1000] [--library 5000]
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial

from benchmarks.storage_workload import DATABASES, ScriptedAnalyst, fresh, message, thirty_steps
from bpmn_studio.base.settings import Settings
from bpmn_studio.storage.access import LOCAL_USER
from bpmn_studio.storage.catalogue import Summary, write_summary
from bpmn_studio.storage.store import open_store
from bpmn_studio.studio import Studio


def stored_bytes(settings: Settings) -> int:
    """SQLite's pages, free ones included; PostgreSQL's tables and indexes as they are, with no vacuum of ours."""
    with open_store(settings) as store:
        return store.database.size()


def _milliseconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return (time.perf_counter() - began) * 1000


def _opening(settings: Settings, interview: str) -> float:
    """The view and the last page of the transcript, from a `Studio` that has not read the interview before."""
    times = []
    for _ in range(7):
        with Studio(settings) as studio:
            studio.interviews()
            view, transcript = partial(studio.view, interview), partial(studio.turns, interview, last=20)
            times.append(_milliseconds(view) + _milliseconds(transcript))
    return statistics.median(times)


def growth(settings: Settings, stops: list[int]) -> dict[int, tuple[int, float]]:
    """At each stop, the bytes added since the database was empty, and the milliseconds to open."""
    empty, found = stored_bytes(settings), {}
    with Studio(settings, analyst=ScriptedAnalyst()) as studio:
        interview = studio.create("en", thirty_steps())
        for number in range(1, max(stops) + 1):
            if not studio.say(interview, message(number)).changes:
                raise AssertionError(f"message {number} changed nothing")
            if number in stops:
                found[number] = stored_bytes(settings) - empty, _opening(settings, interview)
    return found


def library(settings: Settings, size: int) -> dict[str, float]:
    """The slowest of five runs. The rows are written directly, each with 200 words, as a long interview leaves."""
    dice = random.Random(0)
    vocabulary = [word for number in range(200) for word in message(number).split()[2:]]
    with open_store(settings) as store:
        for number in range(size):
            entry = store.catalogue.create(LOCAL_USER, "es")
            summary = Summary(f"Aprobación {number}", "clarification", "es", 30, " ".join(dice.sample(vocabulary, 200)))
            with store.database.transaction(durable=False) as session:
                write_summary(session, entry.id, summary, time.time(), 40, "0" * 64)
    with Studio(settings) as studio:
        queries = {
            "first page": partial(studio.interviews),
            "last page": partial(studio.interviews, offset=size - 24),
            "a word in all": partial(studio.interviews, "aprobacion"),
            "two rare words": partial(studio.interviews, " ".join(vocabulary[:2])),
            "no match": partial(studio.interviews, "zzz"),
        }
        if queries["a word in all"]().total != size:
            raise AssertionError("the search missed some")
        return {name: max(_milliseconds(query) for _ in range(5)) for name, query in queries.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=1000)
    parser.add_argument("--library", type=int, default=5000)
    options = parser.parse_args()
    for database in DATABASES:
        with fresh(database) as (settings, _):
            found = growth(settings, [20, 200, options.turns])
            for turns, (size, opening) in found.items():
                print(f"{database}: {turns} turns take {size / 1e6:.2f} MB, and open in {opening:.0f} ms")
            print(f"{database}: 200 turns take {found[200][0] / found[20][0]:.1f} times the bytes of 20")
            times = ", ".join(f"{name} {took:.0f} ms" for name, took in library(settings, options.library).items())
            print(f"{database}: library of {options.library}: {times}", flush=True)


if __name__ == "__main__":
    main()
