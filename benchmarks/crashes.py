"""Kills, database restarts and competing writers, through `Studio`. Any lost, doubled or half turn is a failure.

python -m benchmarks.crashes [--kills 200] [--restarts 10] [--writers 8] [--seed 0]
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection

from benchmarks.postgres_server import PostgresServer
from benchmarks.storage_workload import (
    DATABASES,
    ScriptedAnalyst,
    fresh,
    mark,
    message,
    number_of,
    processes,
    thirty_steps,
)
from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.events import Event
from bpmn_studio.base.settings import Settings
from bpmn_studio.interview.actions import Say
from bpmn_studio.storage.backups import read_whole
from bpmn_studio.storage.store import open_store
from bpmn_studio.studio import Studio


def _expect(holds: bool, what: str) -> None:
    if not holds:
        raise AssertionError(what)


def _send(studio: Studio, interview: str, number: int, on_event: Callable[[Event], None] | None = None) -> None:
    studio.act(interview, Say(text=message(number)), request_id=f"request {number}", on_event=on_event)


def _finished(studio: Studio, interview: str) -> list[int]:
    """The messages that have taken effect, once it is seen that the turns, the process and the library agree."""
    view = studio.view(interview)
    turns = studio.turns(interview, last=view.turn)
    numbers = [number_of(turn.said) for turn in turns[1:]]
    _expect([turn.number for turn in turns] == [*range(1, view.turn + 1)], "a gap in the turns")
    _expect(not any(turn.failure for turn in turns), "a turn that failed")
    labels = [node.label for node in view.artifact.nodes]
    _expect(not numbers or mark(numbers[-1]) in labels, "the last turn is not in the process")
    # Each turn adds or removes the extra step, so a doubled or half turn shows here.
    _expect(sum(n.type == "UserTask" for n in view.artifact.nodes) == 30 + len(numbers) % 2, "a half turn")
    entry = next(entry for entry in studio.interviews().entries if entry.id == interview)
    _expect((entry.turn_count, entry.artifact_hash) == (view.turn, view.artifact_hash), "a stale catalogue")
    return numbers


def _check_stored(settings: Settings, interview: str) -> None:
    with open_store(settings) as store:
        store.database.check()
        read_whole(store, interview)


def _talk_until_killed(settings: Settings, interview: str, first: int, report: Connection) -> None:
    studio = Studio(settings, analyst=ScriptedAnalyst())

    def on_event(event: Event) -> None:
        if event.type == "message_saved":
            report.send(("saved", event.turn - 1))

    for number in count(first):
        _send(studio, interview, number, on_event)
        report.send(("acknowledged", number))


def _kill_once(settings: Settings, interview: str, first: int, dice: random.Random) -> dict[str, int]:
    """Lets one turn go by, to learn how long one takes, and kills at a random moment within about the next two."""
    reader, writer = processes().Pipe(duplex=False)
    victim = processes().Process(target=_talk_until_killed, args=(settings, interview, first, writer))
    victim.start()
    writer.close()
    try:
        reports = [reader.recv()]
        began = time.perf_counter()
        reports.append(reader.recv())
        time.sleep(dice.uniform(0, 2 * (time.perf_counter() - began)))
        _expect(victim.is_alive(), "the writer died by itself")
    finally:
        victim.kill()
        victim.join()
    with reader, suppress(EOFError, OSError):
        while True:
            reports.append(reader.recv())
    return dict(reports)


def kills(settings: Settings, times: int, seed: int) -> Counter[str]:
    dice, seen = random.Random(seed), Counter[str]()
    with Studio(settings, analyst=ScriptedAnalyst()) as studio:
        interview, done = studio.create("en", thirty_steps()), 0
        for _ in range(times):
            reported = _kill_once(settings, interview, done + 1, dice)
            # PostgreSQL may take an instant to notice; a lock that never freed itself would raise here.
            with open_store(settings) as store, store.lock(interview, wait=30):
                pass
            numbers, unfinished = _finished(studio, interview), studio.view(interview).unfinished
            done = len(numbers)
            _expect(numbers == [*range(1, done + 1)], "a message lost or doubled")
            _expect(done >= reported["acknowledged"], "an acknowledged turn lost")
            _expect(done >= reported["saved"] or unfinished is not None, "a saved message not offered again")
            if unfinished:
                _expect(unfinished.action == Say(text=message(done + 1)), "the wrong message offered")
                studio.retry(interview)
                done += 1
            seen["inside a turn" if unfinished else "between turns"] += 1
        seen["turns"] = len(_finished(studio, interview))
    _check_stored(settings, interview)
    return seen


def restarts(settings: Settings, server: PostgresServer, times: int, seed: int) -> Counter[str]:
    """Crashes PostgreSQL as a random node of a turn begins. The same `Studio` must carry on."""
    dice, seen = random.Random(seed), Counter[str]()
    with Studio(settings, analyst=ScriptedAnalyst()) as studio:
        interview = studio.create("en", thirty_steps())
        for number in range(1, times + 1):
            chosen = dice.choice(["detect_intent", "analyzer", "updater", "critic", "chat"])

            def crash(event: Event, chosen: str = chosen) -> None:
                if event.details.get("step") == chosen:
                    server.crash()
                    server.start()

            try:
                _send(studio, interview, number, crash)
            except StudioError as error:
                _expect(error.retryable and error.code != ErrorCode.INTERNAL, f"reported as {error.code}")
                seen[error.code.value] += 1
            _expect(_finished(studio, interview) == [*range(1, number)], "the broken turn took effect")
            studio.retry(interview)
        _expect(_finished(studio, interview) == [*range(1, times + 1)], "a message lost or doubled")
    _check_stored(settings, interview)
    return seen


def _write(settings: Settings, interview: str, numbers: list[int]) -> None:
    with Studio(settings, analyst=ScriptedAnalyst()) as studio:
        for number in numbers:
            _send(studio, interview, number)


def competing(settings: Settings, writers: int, each: int) -> int:
    """Every process sends messages of its own, and in between repeats those of its neighbour."""
    with Studio(settings, analyst=ScriptedAnalyst()) as studio:
        interview = studio.create("en", thirty_steps())
        shares = [
            [1 + turn * writers + (writer + shift) % writers for turn in range(each) for shift in (0, 1)]
            for writer in range(writers)
        ]
        running = [processes().Process(target=_write, args=(settings, interview, share)) for share in shares]
        for process in running:
            process.start()
        for process in running:
            process.join()
        _expect(all(process.exitcode == 0 for process in running), "a writer failed")
        numbers = _finished(studio, interview)
    _expect(sorted(numbers) == [*range(1, writers * each + 1)], "a message lost or doubled")
    _check_stored(settings, interview)
    return len(numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("kills", 200), ("restarts", 10), ("writers", 8), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    for database in DATABASES:
        with fresh(database) as (settings, server):
            seen = kills(settings, options.kills, options.seed)
            print(f"{database}: {options.kills} kills, nothing lost or half done: {dict(seen)}", flush=True)
            turns = competing(settings, options.writers, each=10)
            print(f"{database}: {options.writers} writers, {2 * turns} submissions, {turns} turns, each once")
            if server:
                seen = restarts(settings, server, options.restarts, options.seed)
                print(f"{database}: {options.restarts} restarts inside a turn, nothing lost: {dict(seen)}")


if __name__ == "__main__":
    main()
