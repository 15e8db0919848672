"""A training batch without its padding, so that the layers that treat each token alone spend nothing on it."""

from typing import NamedTuple

import torch
from torch import Tensor

from convlab_msp.msp.tensors import LOW, PADDING_SEGMENT, Text, rounded_up


class Packing(NamedTuple):
    """Where each real token lies in a padded grid of rows. The default leaves tokens as they are."""

    places: Tensor | None = None
    grid: tuple[int, ...] = ()

    def pack(self, tokens: Tensor) -> Tensor:
        return tokens if self.places is None else tokens.flatten(0, 1).index_select(0, self.places)

    def unpack(self, tokens: Tensor) -> Tensor:
        if self.places is None:
            return tokens
        padded = tokens.new_zeros(self.grid[0] * self.grid[1], tokens.size(-1))
        return padded.index_copy_(0, self.places, tokens).unflatten(0, self.grid)


def by_row(text: Text) -> Packing:
    return Packing((text.segments != PADDING_SEGMENT).flatten().nonzero()[:, 0], text.ids.shape)


def by_segment(text: Text) -> tuple[Packing, Tensor]:
    """Each turn-causal segment in a short row of its own, and the attention bias that hides those rows' padding."""
    positions = text.positions[text.segments != PADDING_SEGMENT]
    rows, width = (positions == 0).cumsum(0) - 1, rounded_up(int(positions.max()) + 1)
    packing = Packing(rows * width + positions, (int(rows[-1]) + 1, width))
    real = packing.unpack(torch.ones_like(positions).unsqueeze(-1))
    return packing, (1 - real).view(-1, 1, 1, width) * LOW
