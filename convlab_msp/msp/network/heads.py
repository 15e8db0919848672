"""What the two kinds of head have in common."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from convlab_msp.msp.settings import Settings
from convlab_msp.msp.tensors import LOW
from convlab_msp.schema import Schema


class Question(NamedTuple):
    """What the heads know of each turn besides the tokens. Shapes are named in `tensors.py`."""

    summary: Tensor  # (B, T, H), the turn's [CLS]
    distance: Tensor  # (B, T, L), how many segments back each token is; negative if it is still to come
    slots: Tensor  # (S, H), the embedded slot names
    values: Tensor  # (B, T, S, H), the embedded last values
    ages: Tensor  # (B, T, S)
    sources: Tensor  # (B, T, S, K)


class Heads(nn.Module):
    """`read` turns new tokens into what is cached of them. `forward` gives the first five fields of `Logits`."""

    impossible_choices: Tensor

    def __init__(self, schema: Schema, settings: Settings) -> None:
        super().__init__()
        counts = torch.tensor([len(settings.choices(slot)) + settings.copies(slot) for slot in schema.slots])
        self.register_buffer("impossible_choices", (torch.arange(int(counts.max())) >= counts[:, None]) * LOW)

    def read(self, tokens: Tensor) -> list[Tensor]:
        raise NotImplementedError


def gather_pool(vectors: Tensor, sources: Tensor) -> Tensor:
    """Each slot's pool from every slot's vector: (B, T, S, H) to (B, T, S, K, H), with zeros for empty entries."""
    slots, size = int(sources.size(2)), int(sources.size(3))
    # A product with one-hot rows has a faster gradient on CPU than indexing has.
    picks = (sources.flatten(2).unsqueeze(-1) == torch.arange(slots, device=sources.device)).to(vectors.dtype)
    return (picks @ vectors).reshape(sources.size(0), -1, slots, size, int(vectors.size(-1)))


def score_pool(query: Tensor, pool: Tensor, sources: Tensor) -> Tensor:
    """Each entry's product with its slot's query: (B, T, S, K), masked where the entry is empty."""
    return (pool * query.unsqueeze(-2)).sum(-1).float() + (sources < 0) * LOW


def fuse_pool(query: Tensor, pool: Tensor, sources: Tensor) -> Tensor:
    """The pool as one vector, weighted by attention (equation 1): (B, T, S, H). An empty pool gives zeros."""
    return (score_pool(query, pool, sources).softmax(-1).unsqueeze(-1) * pool).sum(-2)
