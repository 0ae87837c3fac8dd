"""Writes the model files that the studio ships."""

import json
import math
import tempfile
from itertools import groupby
from pathlib import Path
from random import Random

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from bpmn_studio.analyst.embedded.pieces import BEGIN, BREAK
from bpmn_studio.analyst.embedded.tagger import Tagger
from training.markup import Conversation
from training.network import MEANING_WIDTH, Network
from training.scoring import paired_clauses

_PHRASES = 5000


@torch.no_grad()
def fit_meaning(network: Network, original: Network, tokenizer: Tokenizer, talks: list[Conversation]) -> None:
    """Fine-tuning spoils the encoder's sense of paraphrase. A linear map from its lower layers brings it back."""
    clauses = [c for talk in talks for message in talk.messages for s in message.sentences for c in s.clauses]
    phrases = {span.text.lower() for clause in clauses for span in clause.spans}
    phrases |= {f"{c.words('action')} {c.words('object')}".lower() for c in clauses if c.one("action")}
    chosen = Random(0).sample(sorted(phrases), min(_PHRASES, len(phrases)))
    inputs, targets = [], []
    for _, group in groupby(sorted((tokenizer.encode(phrase).ids for phrase in chosen), key=len), key=len):
        rows = list(group)
        ours = torch.tensor([[BEGIN, BREAK, *ids] for ids in rows])
        theirs = torch.tensor([[BEGIN, *ids, BREAK] for ids in rows])
        for a, b in zip(ours.split(128), theirs.split(128), strict=True):
            inputs.append(network.pooled(network.states(a, torch.zeros_like(a))))
            targets.append(original.states(b, torch.zeros_like(b))[-1].mean(dim=1))
    x, y = torch.cat(inputs), torch.nn.functional.normalize(torch.cat(targets))
    mean = x.mean(dim=0)
    x, y = x - mean, y - y.mean(dim=0)
    y = y @ torch.linalg.svd(y, full_matrices=False).Vh[:MEANING_WIDTH].T
    gram = x.T @ x
    weights = torch.linalg.solve(gram + 0.1 * gram.diagonal().mean() * torch.eye(len(gram)), x.T @ y)
    network.to_meaning.weight.copy_(weights.T)
    network.to_meaning.bias.copy_(-mean @ weights)


def export(network: Network, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    ids = torch.arange(4, 24)[None]
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch) / "exact.onnx"
        torch.onnx.export(
            network.eval(),
            (ids, torch.zeros_like(ids)),
            exact,
            input_names=["ids", "turns"],
            output_names=["scores", "meaning"],
            dynamic_axes={name: {1: "length"} for name in ("ids", "turns", "scores")},
            opset_version=17,
            dynamo=False,
        )
        quantize_dynamic(
            exact,
            folder / "tagger.onnx",
            op_types_to_quantize=["MatMul", "Gather", "Gemm", "LSTM"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
    (folder / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")
    _write_settings(folder, 1.0)


def calibrate(folder: Path, held_out: list[Conversation]) -> float:
    """Finds the temperature at which the confidence in a clause's code best predicts that it is right."""
    pairs = [(gold, found) for gold, found in paired_clauses(Tagger(folder), held_out) if found]

    def surprise(temperature: float) -> float:
        total = 0.0
        for gold, found in pairs:
            odds = {code: share ** (1 / temperature) for code, share in found.odds.items()}
            sure = min(odds[found.code] / sum(odds.values()), 0.9999)
            total -= math.log(sure if found.code == gold.code else 1 - sure)
        return total

    temperature = min((step / 10 for step in range(6, 26)), key=surprise) if pairs else 1.0
    _write_settings(folder, temperature)
    return temperature


def _write_settings(folder: Path, temperature: float) -> None:
    (folder / "settings.json").write_text(json.dumps({"temperature": temperature}) + "\n", "utf-8")
