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


class Pool:
    """Every slot's pool: `rows` (B, T, S, K) of `vectors` (B, T, V, H), or -1 where an entry is empty.

    Scoring all the vectors and picking among the scores is cheaper than picking the vectors.
    """

    def __init__(self, vectors: Tensor, rows: Tensor) -> None:
        self._vectors, self._rows = vectors, rows.clamp(min=0)
        self._present, self._hidden = rows >= 0, (rows < 0) * LOW

    def score(self, query: Tensor) -> Tensor:
        """Each entry's product with its slot's query: (B, T, S, K), masked where the entry is empty."""
        return (query @ self._vectors.transpose(-1, -2)).gather(-1, self._rows).float() + self._hidden

    def fuse(self, query: Tensor) -> Tensor:
        """Each pool as one vector, weighted by attention (equation 1): (B, T, S, H). An empty pool gives zeros."""
        weights = self.score(query).softmax(-1) * self._present
        picks = self._rows.unsqueeze(-1) == torch.arange(int(self._vectors.size(2)), device=query.device)
        return (weights.unsqueeze(-1) * picks).sum(-2).to(self._vectors.dtype) @ self._vectors
