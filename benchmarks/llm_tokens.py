"""Counts the tokens that the language-model analyst sends and gets back, with tiktoken's o200k_base.

python -m benchmarks.llm_tokens       tiktoken downloads its table once, unless TIKTOKEN_CACHE_DIR holds it

The replies are the recorded, model-written ones, without the reasoning that some models add.
"""

import json
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import tiktoken

from benchmarks.llm_chats import load_cases, run_chat, scratch_studio
from benchmarks.llm_recordings import RecordedAnalyst, Turn, load_recordings
from bpmn_studio.analyst.llm.language import SCHEMA, STEPS, parse
from bpmn_studio.analyst.llm.prompt import instructions
from bpmn_studio.base.language import Language
from bpmn_studio.process import fragments as f
from bpmn_studio.process.compiler import build
from bpmn_studio.process.update import ProcessUpdate
from bpmn_studio.studio import Studio

Count = Callable[[str], int]
_WORDS: dict[Language, tuple[str, ...]] = {
    "en": (
        "Register|Review|Approve|Correct|Archive",
        "supplier invoice|purchase order|delivery note|signed contract|payment request",
        "Accounts payable|Purchasing manager|Warehouse|Legal department",
        "Is everything in order?",
        "After that the purchasing manager checks the order against the budget and, if it is over, asks for approval.",
    ),
    "es": (
        "Registrar|Revisar|Aprobar|Corregir|Archivar",
        "factura del proveedor|orden de compra|albarán de entrega|contrato firmado|solicitud de pago",
        "Cuentas por pagar|Jefa de compras|Almacén|Departamento legal",
        "¿Está todo en orden?",
        "Después la jefa de compras compara el pedido con el presupuesto y, si lo supera, pide una aprobación.",
    ),
}


def fifty_steps(language: Language) -> list[f.Block]:
    """With five decisions and five stretches in parallel."""
    verbs, things, roles = (words.split("|") for words in _WORDS[language][:3])
    steps = (f.Step(label=f"{verbs[i % 5]} {things[i // 5 % 5]}", role=roles[i % 4]) for i in range(50))
    blocks: list[f.Block] = []
    for _ in range(5):
        branches = [f.Branch(condition=word, blocks=[next(steps)]) for word in ("OK", "No")]
        blocks += [next(steps), next(steps), next(steps), f.Choice(label=_WORDS[language][3], branches=branches)]
        blocks += [next(steps), next(steps), next(steps), f.Parallel(branches=[[next(steps)], [next(steps)]])]
    return blocks


def turn_on_fifty_steps(studio: Studio, language: Language, count: Count) -> int:
    """The tenth turn, so that the recent messages are full, with a document for passages to come from."""
    message, nothing = _WORDS[language][4], json.dumps({"intent": "summary"})
    analyst = RecordedAnalyst({turn: Turn(question=None, replies=[nothing] * 20) for turn in range(11)})
    studio = studio.as_user(studio.user, analyst)
    interview = studio.create(language, build(fifty_steps(language), "P", language))
    manual = "\n\n".join(f"{number}. {message} " * 6 for number in range(4))
    studio.act(interview, studio.attach(interview, "manual.txt", manual.encode()))
    for analyst.turn in range(1, 11):
        studio.say(interview, message)
    return sum(count(sent.text) for sent in analyst.calls[10][0].messages)


def is_one_step_change(reply: str) -> bool:
    script = parse(reply)
    changes = [line for line in script.lines if line.op in (*STEPS, "move", "remove", "rename", "reassign")]
    return len(changes) == 1 and all(line in changes or line.op in ("after", "before") for line in script.lines)


def chats(studio: Studio, count: Count) -> Iterator[tuple[list[str], int]]:
    """Each chat's replies, and the tokens of the BPMN file that it ends with."""
    recordings = load_recordings()
    for case in load_cases():
        outcome = run_chat(studio, RecordedAnalyst(recordings[case["id"]]), case["messages"])
        replies = [reply for turn in recordings[case["id"]].values() for reply in turn["replies"]]
        yield replies, count(studio.export(outcome.interview, "bpmn").data.decode())


def main() -> None:
    encoding = tiktoken.get_encoding("o200k_base")

    def count(text: str) -> int:
        return len(encoding.encode(text))

    prefix, schema = count(instructions()), count(json.dumps(SCHEMA))
    baseline = count(json.dumps(ProcessUpdate.model_json_schema()))
    print(f"instructions={prefix} schema={schema} together={prefix + schema} (ProcessUpdate's schema: {baseline})")
    with tempfile.TemporaryDirectory() as scratch, scratch_studio(Path(scratch)) as studio:
        print("a turn on 50 steps:", *(f"{lang}={turn_on_fifty_steps(studio, lang, count)}" for lang in _WORDS))
        done = list(chats(studio, count))
    small = [count(reply) for replies, _ in done for reply in replies if is_one_step_change(reply)]
    print(f"one-step changes: n={len(small)} median={statistics.median(small):.0f} most={max(small)}")
    shares = [sum(map(count, replies)) / size for replies, size in done]
    print(f"a chat's replies over its BPMN file: median={statistics.median(shares):.3f} most={max(shares):.3f}")


if __name__ == "__main__":
    main()
