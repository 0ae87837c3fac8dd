"""The fine-tuned encoder, run by onnxruntime."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from bpmn_studio.analyst.embedded.decoder import Scores, decode
from bpmn_studio.analyst.embedded.pieces import Pieces, Window, cut, question_pieces
from bpmn_studio.analyst.embedded.segments import sentence_ranges, word_ranges
from bpmn_studio.analyst.embedded.tags import Sentence
from bpmn_studio.base.errors import ErrorCode, StudioError

MODEL_FOLDER = Path(__file__).parent / "model"
CONTEXT_PIECES = 64
READ_PIECES = 72
# Pages of text are read in the widest windows that were trained on, so that less of each window is context read twice.
_WIDE_READ_PIECES, _LONG_TEXT_PIECES = 106, 380
_CONTEXT_CHARACTERS = 600


class Tagger:
    """Safe to share between threads."""

    def __init__(self, folder: Path = MODEL_FOLDER) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(2, os.cpu_count() or 1)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(folder / "tagger.onnx", options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
            self._temperature = float(json.loads((folder / "settings.json").read_text("utf-8"))["temperature"])
        except Exception as error:  # Neither library has an error class of its own to catch.
            raise StudioError(ErrorCode.MODEL_MISSING, "embedded.model_missing") from error
        self.meaning = lru_cache(maxsize=4096)(self._meaning)

    def tag(
        self, text: str, earlier: Sequence[str] = (), asked: str = "", should_stop: Callable[[], bool] = lambda: False
    ) -> list[Sentence]:
        """Tags a message, given the user's earlier ones and the kind of question that it follows."""
        sentences = _sentences(text)
        history = [self._cut_all(_sentences(message[-_CONTEXT_CHARACTERS:])) for message in earlier[-3:]]
        pieces = self._cut_all(sentences)
        tagged: list[Sentence] = []
        for first, last in _runs(pieces):
            if should_stop():
                break
            window = self._context([*history, pieces[max(0, first - CONTEXT_PIECES) : first]], asked)
            places = [window.add(part) for part in pieces[first:last]]
            scores = self._run("scores", window)
            for sentence, rows in zip(sentences[first:last], places, strict=True):
                tagged.append(decode(sentence, word_ranges(sentence), scores[rows], self._temperature))
        return tagged

    def likeness(self, one: str, other: str) -> float:
        """How close two short phrases are in meaning, up to 1."""
        return float(self.meaning(one) @ self.meaning(other))

    def _meaning(self, phrase: str) -> Scores:
        phrase = phrase.lower().strip()[:200] or "."
        window = Window()
        window.begin_message()
        window.add(cut(self._tokenizer, phrase, word_ranges(phrase)[:60]))
        vector = self._run("meaning", window)
        unit: Scores = vector / (np.linalg.norm(vector) + 1e-9)
        return unit

    def _cut_all(self, sentences: list[str]) -> list[Pieces]:
        return [cut(self._tokenizer, sentence, word_ranges(sentence)) for sentence in sentences]

    def _context(self, messages: list[list[Pieces]], asked: str) -> Window:
        """A window that holds the last few sentences of these messages, the last of which is being read."""
        kept: list[list[Pieces]] = []
        room = CONTEXT_PIECES
        for message in reversed(messages):
            kept.insert(0, [])
            for sentence in reversed(message):
                if len(sentence.ids) <= room:
                    kept[0].insert(0, sentence)
                elif room > CONTEXT_PIECES // 2:
                    kept[0].insert(0, Pieces(sentence.ids[-room:], []))
                room -= len(sentence.ids)
            if room <= 0:
                break
        window = Window()
        for message in kept:
            if message is kept[-1]:
                window.begin_message(question_pieces(self._tokenizer, asked))
            elif message:
                window.begin_message()
            for sentence in message:
                window.add(sentence)
        return window

    def _run(self, output: str, window: Window) -> Scores:
        inputs = {"ids": np.array([window.ids], dtype=np.int64), "turns": np.array([window.turns], dtype=np.int64)}
        result: Scores = self._session.run([output], inputs)[0][0]
        return result


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_ranges(text)]


def _runs(sentences: list[Pieces]) -> Iterator[tuple[int, int]]:
    first = size = 0
    room = _WIDE_READ_PIECES if sum(len(sentence.ids) for sentence in sentences) > _LONG_TEXT_PIECES else READ_PIECES
    for index, sentence in enumerate(sentences):
        if size and size + len(sentence.ids) > room:
            yield first, index
            first, size = index, 0
        size += len(sentence.ids)
    if size:
        yield first, len(sentences)
