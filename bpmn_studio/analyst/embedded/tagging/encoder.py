"""The pretrained encoder: its lower layers feed the tagger, and all of it says how alike two phrases are."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from bpmn_studio.analyst.embedded.tagging.windows import BEGIN, END, UNKNOWN

MODEL_FOLDER = Path(__file__).parent.parent / "model"
WIDTH = 384
_LONGEST_PHRASE = 40

Floats = NDArray[np.float32]


def session(path: Path) -> Any:
    onnxruntime.disable_telemetry_events()  # On Windows, older releases ignore the variable.
    options = onnxruntime.SessionOptions()
    # Threads that wait for each other are slow on a busy machine, and an arena never gives memory back.
    options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Encoder:
    """Inputs are never padded or batched: either would change what the int8 layers give."""

    def __init__(self, folder: Path = MODEL_FOLDER, remembered: int = 8192) -> None:
        self._tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        self._lower, self._upper = session(folder / "lower.onnx"), session(folder / "meaning.onnx")
        self._space = self._tokenizer.token_to_id("▁")
        self.pieces = lru_cache(remembered)(self._pieces)
        self.meaning: Callable[[str], Floats] = lru_cache(remembered)(self._meaning)

    def _pieces(self, words: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(words[:400], add_special_tokens=False).ids
        return tuple(max(piece, UNKNOWN) for piece in ids if piece != self._space)

    def states(self, ids: Sequence[int]) -> Floats:
        found: Floats = self._lower.run(None, {"ids": np.array([ids], dtype=np.int64)})[0]
        return found

    def phrase_ids(self, phrase: str) -> list[int]:
        return [BEGIN, *self.pieces(phrase.lower())[:_LONGEST_PHRASE], END]

    def _meaning(self, phrase: str) -> Floats:
        """A unit vector: paraphrases lie close together, in either language."""
        mean: Floats = self._upper.run(None, {"states": self.states(self.phrase_ids(phrase))})[0][0].mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))

    def likeness(self, one: str, other: str) -> float:
        return float(self.meaning(one) @ self.meaning(other))
