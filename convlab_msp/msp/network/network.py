"""The encoder and the heads as one network, over whole dialogues or one turn at a time."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from convlab_msp.msp.network.act_head import ActHead
from convlab_msp.msp.network.encoder import Encoder, extended
from convlab_msp.msp.network.heads import Heads, Question
from convlab_msp.msp.tensors import Cache, Logits, Pools, Text

Arrays = TypeVar("Arrays", bound=tuple)


class Reading(NamedTuple):
    """An encoded text: all that the heads need of it."""

    summaries: Tensor  # (B, T, H)
    distance: Tensor  # (B, T, L)
    features: list[Tensor]
    acts: Tensor  # (B, T, A + 1)

    def turn(self, t: int) -> "Reading":
        return Reading(
            self.summaries[:, t : t + 1], self.distance[:, t : t + 1], self.features, self.acts[:, t : t + 1]
        )


class TorchNetwork(nn.Module):
    slot_names: Tensor

    def __init__(self, encoder: Encoder, heads: Heads, act_head: ActHead, slot_names: np.ndarray) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = heads
        self.act_head = act_head
        self.register_buffer("slot_names", torch.from_numpy(slot_names))

    def read(self, text: Text, cache: Sequence[Tensor] = ()) -> tuple[Reading, list[Tensor]]:
        """Encodes the new tokens. The cache holds the encoder's keys and values, then the heads' features."""
        tokens, kept = self.encoder(text, cache)
        features = extended(cache[len(kept) :], self.heads.read(tokens))
        summaries = tokens.gather(1, text.summaries.unsqueeze(-1).expand(-1, -1, int(tokens.size(-1))))
        distance = (text.now.unsqueeze(-1) - text.segments.unsqueeze(1)).float()
        said_now = (distance[:, :, -text.ids.size(1) :] == 0) & (text.speakers == 1).unsqueeze(1)
        reading = Reading(summaries, distance, features, self.act_head(tokens, summaries, said_now))
        return reading, [*kept, *features] if self.encoder.turn_causal else []

    def decide(self, reading: Reading, pools: Pools) -> Logits:
        slots, values = self.encoder.embed_values(self.slot_names), self.encoder.embed_values(pools.values)
        question = Question(reading.summaries, reading.distance, slots, values, pools.ages, pools.sources)
        return Logits(*(head.float() for head in (*self.heads(question, reading.features), reading.acts)))

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """The exported graph: the fields of `Text`, `Pools` and the cache, to those of `Logits` and the cache."""
        text, pools = len(Text._fields), len(Text._fields) + len(Pools._fields)
        reading, cache = self.read(Text(*inputs[:text]), inputs[pools:])
        return *self.decide(reading, Pools(*inputs[text:pools])), *cache

    @torch.no_grad()
    def run(self, text: Text, pools: Pools, cache: Cache | None) -> tuple[Logits, Cache]:
        outputs = self(*self.on_device(text), *self.on_device(pools), *(cache or ()))
        return as_arrays(Logits(*outputs[: len(Logits._fields)])), outputs[len(Logits._fields) :]

    def on_device(self, arrays: Arrays) -> Arrays:
        return type(arrays)(*(torch.from_numpy(array).to(self.slot_names.device) for array in arrays))


def as_arrays(logits: Logits) -> Logits:
    return Logits(*(head.detach().cpu().numpy() for head in logits))
