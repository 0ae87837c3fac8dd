"""The fine-tuning loop."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from bpmn_studio.analyst.embedded.decoder import HEAD_COLUMNS
from bpmn_studio.analyst.embedded.pieces import PAD
from training.examples import IGNORED, TARGETS, Example
from training.network import Network

BATCH_PIECES = 540
_HAS_BFLOAT16 = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
_WARM_UP = 0.05
_LAYER_DECAY = 0.9
_CLAUSE_WEIGHT = 4.0
_LOSS_WEIGHTS = {"tag": 1.0, "trait": 0.15, "opens": 1.0, "code": 0.6, "closes": 0.5, "answers": 0.5, "pet": 0.7}


def batches(examples: Iterable[Example], random: Random, size: int = BATCH_PIECES) -> list[list[Example]]:
    """Windows of like length go together, so that little is padding."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.window.ids) + random.random() * 4):
        if groups[-1] and (len(groups[-1]) + 0.5) * len(example.window.ids) > size:
            groups.append([])
        groups[-1].append(example)
    random.shuffle(groups)
    return groups


def word_states(network: Network, batch: list[Example]) -> Tensor:
    longest = max(len(example.window.ids) for example in batch)
    ids = torch.tensor([e.window.ids + [PAD] * (longest - len(e.window.ids)) for e in batch])
    turns = torch.tensor([e.window.turns + [0] * (longest - len(e.window.ids)) for e in batch])
    places = [row * longest + place for row, example in enumerate(batch) for place in example.places]
    return network.read(network.states(ids, turns)).flatten(0, 1)[places]


def _loss(network: Network, batch: list[Example]) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
        states = word_states(network, batch)
    states = functional.dropout(states.float(), 0.1)
    labels = torch.tensor([row for example in batch for row in example.labels])
    weights = torch.tensor([weight for example in batch for weight in example.weights])
    scores = network.heads(states)
    total = torch.zeros(())
    for column, name in enumerate(TARGETS):
        head = network.pet_head(states) if name == "pet" else scores[:, HEAD_COLUMNS[name]]
        losses = functional.cross_entropy(head, labels[:, column], reduction="none", label_smoothing=0.02)
        total = total + _LOSS_WEIGHTS[name] * (losses * weights if name in ("code", "closes") else losses).sum()
    return (total + _CLAUSE_WEIGHT * _clause_loss(scores, labels)) / len(labels)


def _clause_loss(scores: Tensor, labels: Tensor) -> Tensor:
    """The loss of whole clauses, whose words are pooled as the decoder pools them."""
    opens = labels[:, TARGETS.index("opens")]
    ours = opens != IGNORED
    total = torch.zeros(())
    for name in ("code", "closes") if ours.any() else ():
        own, cues = scores[ours, HEAD_COLUMNS[name]], scores[ours, HEAD_COLUMNS[f"{name}_cue"]]
        clause = (opens[ours].cumsum(0) - 1)[:, None].expand_as(own)
        empty = own.new_zeros(int(opens[ours].sum()), own.shape[1])
        pooled = empty.scatter_reduce(0, clause, own, "mean", include_self=False)
        pooled = pooled + empty.scatter_reduce(0, clause, cues, "amax", include_self=False)
        wanted = labels[opens == 1, TARGETS.index(name)]
        total = total + functional.cross_entropy(pooled, wanted, reduction="sum", label_smoothing=0.02)
    return total


def _use_one_core() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def fit(
    network: Network,
    draw: Callable[[Random], Iterable[Example]],
    epochs: int,
    rate: float,
    *,
    seed: int = 0,
    batch_pieces: int = BATCH_PIECES,
    workers: int = 1,
    after_epoch: Callable[[], None] = lambda: None,
) -> None:
    """A step sums one batch from each worker: for a network this small, that beats sharing a batch between cores."""
    random = Random(seed)
    torch.manual_seed(seed)
    groups = [
        {"params": list(layer.parameters()), "peak": rate * _LAYER_DECAY**depth}
        for depth, layer in enumerate(reversed(network.layers))
    ]
    fresh = (network.reader, network.heads, network.pet_head)
    groups.append({"params": [weight for part in fresh for weight in part.parameters()], "peak": rate * 7})
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    weights = [weight for group in optimiser.param_groups for weight in group["params"]]

    def learn(batch: list[Example]) -> tuple[float, tuple[Tensor, ...]]:
        loss = _loss(network, batch)
        return loss.item(), torch.autograd.grad(loss / workers, weights, materialize_grads=True)

    _use_one_core()
    with ThreadPoolExecutor(workers, initializer=_use_one_core) as pool:
        for epoch in range(epochs):
            network.train()
            began, total = time.perf_counter(), 0.0
            work = batches(draw(random), random, batch_pieces)
            for first in range(0, len(work), workers):
                progress = (epoch + min(1, (first + workers) / len(work))) / epochs
                for group in optimiser.param_groups:
                    group["lr"] = group["peak"] * min(progress / _WARM_UP, 1.0, (1.01 - progress) / 0.7)
                losses, gradients = zip(*pool.map(learn, work[first : first + workers]), strict=True)
                for weight, *parts in zip(weights, *gradients, strict=True):
                    weight.grad = sum(parts[1:], parts[0]).contiguous()
                torch.nn.utils.clip_grad_norm_(weights, 2.0, foreach=True)
                optimiser.step()
                total += sum(losses)
            seconds = time.perf_counter() - began
            print(f"epoch {epoch + 1}: loss={total / len(work):.3f} seconds={seconds:.0f}", flush=True)
            after_epoch()
    torch.set_num_threads(workers)
    network.eval()
