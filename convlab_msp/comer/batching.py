"""Sequences of many lengths, kept end to end, so that little time goes on padding."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor


def joined(sequences: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """The sequences end to end, and their lengths."""
    flat = torch.tensor([item for sequence in sequences for item in sequence], dtype=torch.long, device=device)
    return flat, torch.tensor(list(map(len, sequences)), dtype=torch.long, device=device)


def mask_of(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def padded(flat: Tensor, mask: Tensor) -> Tensor:
    """(N, ...) to (B, L, ...). Indexing with the mask undoes it."""
    return flat.new_zeros(*mask.shape, *flat.shape[1:]).index_put((mask,), flat)


def by_length(run: Callable[[Tensor, Tensor], Tensor], flat: Tensor, lengths: Tensor, rows: int) -> Tensor:
    """Calls `run` with padded groups of `rows` sequences of about one length and their masks, and joins the results."""
    starts = lengths.cumsum(0) - lengths
    results, places = [], []
    for group in lengths.argsort(stable=True).split(rows):
        mask = mask_of(lengths[group])
        index = (starts[group, None] + torch.arange(mask.size(1), device=flat.device)) * mask
        results.append(run(flat[index], mask)[mask])
        places.append(index[mask])
    return torch.cat(results)[torch.cat(places).argsort()]
