"""The right answers of each head, given the labels and the memory that the turn starts from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from convlab_msp.dialogue import DONTCARE, SlotKey, Span
from convlab_msp.msp.model import MSP
from convlab_msp.msp.pool import Memory, Moment
from convlab_msp.msp.rows import Row, spelt
from convlab_msp.msp.settings import ANY, GATES, HIT, MENTIONED, NONE
from convlab_msp.msp.tensors import Array
from convlab_msp.schema import Slot
from convlab_msp.values.matching import matches


class Targets(NamedTuple):
    """Masks of the right answers, shaped as `Logits`. Where none is marked, there is no loss."""

    gate: Array
    pointer: Array
    choice: Array
    start: Array
    end: Array
    acts: Array
    acts_known: Array  # (B, T)


class _Place(NamedTuple):
    turn: int
    first: int
    last: int


@dataclass(frozen=True)
class Labeller:
    """With `all_answers`, every mention of a value is right, and so is either gate where both would give it. A
    categorical value's words are then taught too, and in a share `rehearsal` of turns so are those of a kept value.
    Without it each head has one right answer, as in the paper."""

    msp: MSP
    all_answers: bool = False
    rehearsal: float = 0.0

    def targets(
        self,
        row: Row,
        mentions: dict[tuple[SlotKey, str], list[Span]],
        moments: Sequence[Moment],
        sources: np.ndarray,
        rng: random.Random,
    ) -> Targets:
        """One row's targets. `sources` (T, S, K) are the pools that `moments` give."""
        settings, slots, acts = self.msp.settings, self.msp.schema.slots, self.msp.inventory.acts
        choices = max(len(settings.choices(slot)) + settings.copies(slot) for slot in slots)
        sizes = len(GATES), settings.pool_size, choices, len(row.layout.table), len(row.layout.table)
        turns = len(row.asked)
        heads = [np.zeros((turns, len(slots), size), dtype=bool) for size in sizes]
        targets = Targets._make([*heads, np.zeros((turns, len(acts) + 1), dtype=bool), np.zeros(turns, dtype=bool)])
        places = {
            named: [_Place(span.turn, *tokens) for span in spans if (tokens := row.layout.tokens_at(span))]
            for named, spans in mentions.items()
        }
        for t, (asked, moment) in enumerate(zip(row.asked, moments, strict=True)):
            turn = row.dialogue.turns[asked.turn]
            for s, slot in enumerate(slots):
                label = (turn.state or {}).get(slot.key)
                if settings.strategy == "changed_state" and self._holds(moment.memory, slot.key, slot.key, label):
                    targets.gate[t, s, MENTIONED] = True
                elif label is None or label == DONTCARE:
                    targets.gate[t, s, ANY if label else NONE] = True
                else:
                    pool = [slots[source].key if source >= 0 else None for source in sources[t, s].tolist()]
                    pooled = [
                        k
                        for k, source in enumerate(pool)
                        if source and self._holds(moment.memory, source, slot.key, label)
                    ]
                    said = [place for place in places[slot.key, label] if place.turn <= asked.turn]
                    self._mark([head[t, s] for head in heads], slot, label, pooled, said, asked.turn, rng)
            if turn.acts is not None:
                done = {act._replace(value="") for act in turn.acts}
                targets.acts[t, :-1] = [act in done for act in acts]
                targets.acts_known[t] = True
        return Targets(*(array[None] for array in targets))

    def _holds(self, memory: Memory, source: SlotKey, key: SlotKey, label: str | None) -> bool:
        if label is None or source not in memory:
            return label is None and source not in memory
        return matches(label, memory[source].value) or memory[source].value == spelt(label, key, self.msp)

    def _mark(
        self,
        heads: list[np.ndarray],
        slot: Slot,
        label: str,
        pooled: list[int],
        said: list[_Place],
        turn: int,
        rng: random.Random,
    ) -> None:
        gate, pointer, choice, start, end = heads
        values, copies = self.msp.settings.choices(slot), self.msp.settings.copies(slot)
        if copies and slot.yes_or_no and not matches(label, "yes"):
            said = []  # A span at the slot's own word can only say yes.
        classes = [len(values)] if copies and said else [n for n, value in enumerate(values) if matches(label, value)]
        if not self.all_answers:
            pooled, classes, said = pooled[:1], classes[:1], said[-1:] if copies else []
        kept = 0 in pooled
        gate[MENTIONED] = bool(pooled)
        pointer[pooled] = True
        said_now = self.all_answers and not kept and any(place.turn == turn for place in said)
        gate[HIT] = bool(classes) and (not pooled or said_now)
        if gate[HIT] or (kept and rng.random() < self.rehearsal):
            choice[classes] = True
            start[[place.first for place in said]] = True
            end[[place.last for place in said]] = True
