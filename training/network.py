"""The encoder with its heads. It has its own forward pass, so that a piece sees no later turn."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from bpmn_studio.analyst.embedded.decoder import HEADS
from bpmn_studio.analyst.embedded.pieces import PAD
from training.pet import PET_TAGS

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 384
ATTENTION_HEADS = 12
# The top layers serve whole-sentence meaning: a linear probe reads words better from the eighth than from the last.
LAYERS = 8
READER_WIDTH = 160
STATE_WIDTH = WIDTH + 2 * READER_WIDTH
MEANING_LAYERS = (0, 2, 4, 6)
MEANING_WIDTH = 160
_DROPPED_OF_256 = 26


class Network(nn.Module):
    def __init__(self, kept_pieces: list[int], layers: int = LAYERS) -> None:
        super().__init__()
        base = AutoModel.from_pretrained(BASE_MODEL)
        embeddings = base.embeddings
        self.pieces = nn.Embedding.from_pretrained(embeddings.word_embeddings.weight[kept_pieces].detach())
        places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        self.places = nn.Embedding.from_pretrained(places.detach())
        self.norm = embeddings.LayerNorm.requires_grad_(False)
        self.layers = base.encoder.layer[:layers]
        self.reader = nn.LSTM(2 * WIDTH, READER_WIDTH, batch_first=True, bidirectional=True)
        self.heads = nn.Linear(STATE_WIDTH, sum(HEADS.values()))
        self.pet_head = nn.Linear(STATE_WIDTH, len(PET_TAGS))
        self.to_meaning = nn.Linear(WIDTH * len(MEANING_LAYERS), MEANING_WIDTH).requires_grad_(False)

    def states(self, ids: Tensor, turns: Tensor) -> list[Tensor]:
        """What the embeddings and each layer give."""
        hidden = (turns[:, None, :] > turns[:, :, None]) | (ids == PAD)[:, None, :]
        mask = hidden[:, None].float() * -1e4
        state = self._drop(self.norm(self.pieces(ids) + self.places(torch.arange(ids.shape[1]))))
        states = [state]
        for layer in self.layers:
            state = layer.attention.output.LayerNorm(state + self._attend(layer.attention, state, mask))
            change = layer.output.dense(functional.gelu(layer.intermediate.dense(state)))
            state = layer.output.LayerNorm(state + self._drop(change))
            states.append(state)
        return states

    def _attend(self, attention: nn.Module, state: Tensor, mask: Tensor) -> Tensor:
        batch, length, _ = state.shape
        query, key, value = (
            part(state).view(batch, length, ATTENTION_HEADS, WIDTH // ATTENTION_HEADS).transpose(1, 2)
            for part in (attention.self.query, attention.self.key, attention.self.value)
        )
        # Written out, because the backward pass of torch's own attention is five times as slow in bfloat16.
        scores = (query * (WIDTH // ATTENTION_HEADS) ** -0.5) @ key.transpose(2, 3)
        mixed = (scores + mask.to(scores.dtype)).softmax(dim=-1) @ value
        return attention.output.dense(mixed.transpose(1, 2).reshape(batch, length, WIDTH))

    def _drop(self, state: Tensor) -> Tensor:
        if not self.training:
            return state
        # Eight masks from each random number: on a CPU this is five times as fast as torch's own dropout.
        noise = torch.empty(state.numel() // 8, dtype=torch.int64).random_(-(2**63), None).view(torch.uint8)
        return state * (noise.view(state.shape) >= _DROPPED_OF_256) * (256 / (256 - _DROPPED_OF_256))

    def read(self, states: list[Tensor]) -> Tensor:
        """A recurrent layer carries a clause's linking words along it, which attention is slow to learn."""
        carried, _ = self.reader(self._drop(torch.cat([states[0], states[-1]], dim=-1)))
        return torch.cat([states[-1], 2 * carried], dim=-1)

    def pooled(self, states: list[Tensor]) -> Tensor:
        return torch.cat([states[layer][:, 2:].mean(dim=1) for layer in MEANING_LAYERS], dim=-1)

    def forward(self, ids: Tensor, turns: Tensor) -> tuple[Tensor, Tensor]:
        states = self.states(ids, turns)
        return self.heads(self.read(states)), self.to_meaning(self.pooled(states))
