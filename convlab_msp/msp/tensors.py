"""What goes into the network and what comes out, as NumPy arrays or torch tensors.

Shapes: B rows, N new tokens, L tokens with the cached ones, T turns decided in a row, S slots, K pool entries,
P word pieces of a value, V choices, A acts.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

Array = Any
Cache = Sequence[Array]

PADDING_SEGMENT = 1 << 14
"""Later than any real segment, so that no token attends to padding."""

LOW = -1e4
"""The logit of what cannot be chosen. It is finite, so that a row with no choice gives no NaN."""


def rounded_up(tokens: int) -> int:
    """The length that a training row is padded to. Torch compiles its bfloat16 CPU products anew for each shape."""
    return -(-tokens // 16) * 16


class Text(NamedTuple):
    ids: Array  # (B, N)
    speakers: Array  # (B, N), 1 for the user
    positions: Array  # (B, N)
    segments: Array  # (B, L), which segment of the window holds each token
    summaries: Array  # (B, T), where each decided turn's [CLS] is among the new tokens
    now: Array  # (B, T), each decided turn's segment


class Pools(NamedTuple):
    values: Array  # (B, T, S, P), each slot's last value, padded with -1
    ages: Array  # (B, T, S)
    sources: Array  # (B, T, S, K), the slot of each entry, its own first, or -1


class Logits(NamedTuple):
    gate: Array  # (B, T, S, 4)
    pointer: Array  # (B, T, S, K)
    choice: Array  # (B, T, S, V)
    start: Array  # (B, T, S, L)
    end: Array  # (B, T, S, L)
    acts: Array  # (B, T, A + 1); the last is a spare, so that the array is never empty


class Network(Protocol):
    """Torch implements this for training, and ONNX Runtime for saved trackers."""

    def run(self, text: Text, pools: Pools, cache: Cache | None) -> tuple[Logits, Cache]:
        """One turn of one conversation, NumPy in and out. `cache` is what the last call gave, or None."""
