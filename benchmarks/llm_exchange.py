"""Records replies from a model that has no API here, through files, showing it nothing but the real requests.

python -m benchmarks.llm_exchange FOLDER           take in FOLDER/replies*.jsonl, and write what is still unanswered
python -m benchmarks.llm_exchange FOLDER --keep    make these replies the ones that the tests replay

Each line of a replies file is {"request": NUMBER, "reply": THE_REPLY}. A reply that has been taken in stands.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.llm_chats import CASES, load_cases, run_chat, scratch_studio
from benchmarks.llm_recordings import RecordedAnalyst, Recording, load_recordings, save_recordings
from bpmn_studio.analyst.llm.language import SCHEMA
from bpmn_studio.analyst.llm.prompt import instructions
from bpmn_studio.analyst.llm.wire import Call


class Exchange:
    """`open` maps the number of each unanswered request to its chat and turn."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._recordings_file, self._state_file = folder / ".recordings.jsonl", folder / ".state.json"
        is_under_way = self._state_file.exists()
        state = json.loads(self._state_file.read_text("utf-8")) if is_under_way else {}
        self.recordings: dict[str, Recording] = load_recordings(self._recordings_file) if is_under_way else {}
        self.open: dict[str, tuple[str, int]] = state.get("open", {})
        self.finished: list[str] = state.get("finished", [])
        self.last_number: int = state.get("last_number", 0)

    def take_replies(self) -> None:
        for path in sorted(self.folder.glob("replies*.jsonl")):
            for place, line in enumerate(path.read_text("utf-8").splitlines(), 1):
                try:
                    row = json.loads(line) if line.strip() else {"request": None, "reply": None}
                    number, reply = str(row["request"]), row["reply"]
                except (ValueError, KeyError, TypeError) as error:
                    print(f"{path.name}, line {place}, was passed over: {error}", file=sys.stderr)
                    continue
                if number in self.open:
                    chat, turn = self.open.pop(number)
                    written = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
                    self.recordings[chat][turn]["replies"].append(written)

    def number_for(self, chat: str, turn: int) -> str:
        if number := next((number for number, (other, _) in self.open.items() if other == chat), None):
            return number
        self.last_number += 1
        self.open[str(self.last_number)] = (chat, turn)
        return str(self.last_number)

    def save(self, requests: dict[str, Call]) -> None:
        save_recordings(self.recordings, self._recordings_file)
        state = {"open": self.open, "finished": self.finished, "last_number": self.last_number}
        self._state_file.write_text(json.dumps(state), "utf-8")
        system = f"{instructions()}\n\nThe reply must match this JSON schema:\n{json.dumps(SCHEMA)}\n"
        (self.folder / "system.txt").write_text(system, "utf-8")
        shown = [
            f"======== request {number}\n" + "".join(f"[{m.speaker}]\n{m.text}\n" for m in call.messages)
            for number, call in sorted(requests.items(), key=lambda item: int(item[0]))
        ]
        (self.folder / "requests.txt").write_text("\n".join(shown), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--keep", action="store_true")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    exchange, requests = Exchange(args.folder), {}
    exchange.take_replies()
    cases = [case for case in load_cases(args.cases) if case["id"] not in exchange.finished]
    random.Random(0).shuffle(cases)
    with tempfile.TemporaryDirectory() as scratch, scratch_studio(Path(scratch)) as studio:
        for case in cases:
            analyst = RecordedAnalyst(exchange.recordings.setdefault(case["id"], {}))
            outcome = run_chat(studio, analyst, case["messages"])
            if analyst.unanswered:
                requests[exchange.number_for(case["id"], analyst.turn)] = analyst.unanswered
            elif not outcome.failures:
                exchange.finished.append(case["id"])
    exchange.save(requests)
    print(f"{len(requests)} requests are outstanding" if requests else "Nothing is outstanding.")
    if args.keep and not requests:
        save_recordings(dict(sorted(exchange.recordings.items())))


if __name__ == "__main__":
    main()
