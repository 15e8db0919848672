"""The mentioned slot pools: for each slot, the values that it may inherit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from convlab_msp.dialogue import SlotKey
from convlab_msp.model import Decision
from convlab_msp.msp.segments import Segmenter
from convlab_msp.msp.tensors import Pools
from convlab_msp.schema import Schema

SETTLED = 10
"""The age of a value that is this many segments old, or older than the window, so that its words are out of reach."""


class Mention(NamedTuple):
    value: str
    segment: int
    """When the slot took this value, counted in segments from the start of the conversation."""


Memory = dict[SlotKey, Mention]


class Moment(NamedTuple):
    """The memory before segment `now`, when the window begins with segment `oldest`."""

    memory: Memory
    now: int
    oldest: int


def remember(memory: Memory, decisions: dict[SlotKey, Decision], now: int) -> Memory:
    kept = {key: mention for key, mention in memory.items() if key not in decisions}
    return kept | {key: Mention(new.value, now) for key, new in decisions.items() if new.value is not None}


class PoolBuilder:
    def __init__(self, schema: Schema, segmenter: Segmenter) -> None:
        self._schema = schema
        self._segmenter = segmenter
        self._settings = segmenter.settings
        self._heirs = {
            slot.key: [number for number, heir in enumerate(schema.slots) if slot.key in heir.inherits_from]
            for slot in schema.slots
        }

    def build(self, moments: Sequence[Moment]) -> Pools:
        """One row of pools. Each holds the slot's own value and then its relevant slots', latest first."""
        index, size = self._schema.index, self._settings.pool_size
        shape = 1, len(moments), len(index)
        memories = [moment.memory if self._settings.has_pool else {} for moment in moments]
        pieces = {
            mention.value: self._segmenter.pieces(mention.value) for memory in memories for mention in memory.values()
        }
        values = np.full((*shape, max(map(len, pieces.values()), default=1)), -1, dtype=np.int64)
        ages = np.zeros(shape, dtype=np.int64)
        sources = np.full((*shape, size), -1, dtype=np.int64)
        for t, (moment, memory) in enumerate(zip(moments, memories, strict=True)):
            filled = [1] * len(index)
            for key in sorted(memory, key=lambda key: (-memory[key].segment, index[key])):
                (value, segment), slot = memory[key], index[key]
                values[0, t, slot, : len(pieces[value])] = pieces[value]
                ages[0, t, slot] = SETTLED if segment < moment.oldest else min(moment.now - segment, SETTLED)
                sources[0, t, slot, 0] = slot
                for heir in self._heirs[key]:
                    if filled[heir] < size:
                        sources[0, t, heir, filled[heir]] = slot
                        filled[heir] += 1
        return Pools(values, ages, sources)
