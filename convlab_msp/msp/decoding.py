"""From one turn's logits to decisions. Training, validation and every interface decode here."""

import numpy as np

from convlab_msp.dialogue import DONTCARE, Act, SlotKey, Span
from convlab_msp.inventory import Inventory
from convlab_msp.model import Decision, Deliberation
from convlab_msp.msp.layout import Layout
from convlab_msp.msp.pool import Memory
from convlab_msp.msp.segments import END, ID, START
from convlab_msp.msp.settings import ANY, GATES, HIT, MENTIONED, NONE, Settings
from convlab_msp.msp.tensors import Logits
from convlab_msp.schema import Slot

_SURE_SPAN = 0.25


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


class Decoder:
    """Its methods take the logits and pool sources of one turn, without the row and turn axes."""

    def __init__(self, inventory: Inventory, settings: Settings) -> None:
        self._inventory = inventory
        self._slots = inventory.schema.slots
        self._settings = settings

    def decide(
        self, logits: Logits, sources: np.ndarray, memory: Memory, layout: Layout, now: int
    ) -> dict[SlotKey, Decision]:
        """The slots that change at segment `now` of the layout."""
        gates, entries = logits.gate.argmax(-1).tolist(), logits.pointer.argmax(-1).tolist()
        decisions = {}
        for number, (slot, gate, entry) in enumerate(zip(self._slots, gates, entries, strict=True)):
            old = memory[slot.key].value if slot.key in memory else None
            keeps = self._settings.strategy == "changed_state" or sources[number, entry] == number
            if (gate == NONE and old is None) or (gate == MENTIONED and keeps):
                continue
            confidence = float(softmax(logits.gate[number])[gate])
            if gate == HIT:
                decision = self._hit(slot, logits, number, confidence, layout, now)
            elif gate == MENTIONED and sources[number, entry] >= 0:
                source = self._slots[sources[number, entry]].key
                confidence *= float(softmax(logits.pointer[number])[entry])
                decision = Decision(memory[source].value, confidence, inherited_from=source)
            else:
                decision = Decision(DONTCARE if gate == ANY else None, confidence, *_users_words(layout, now))
            if decision.value != old:
                decisions[slot.key] = decision
        return decisions

    def _hit(self, slot: Slot, logits: Logits, number: int, confidence: float, layout: Layout, now: int) -> Decision:
        choices, choice = self._settings.choices(slot), int(logits.choice[number].argmax())
        confidence *= float(softmax(logits.choice[number])[choice])
        start, end = logits.start[number, : len(layout.table)], logits.end[number, : len(layout.table)]
        first, last = layout.best_span(start, end)
        # Two mentions of one value share the probability, and that is no doubt about the value.
        ids = layout.table[:, ID]
        sure = min(1.0, float(softmax(start)[ids == ids[first]].sum() * softmax(end)[ids == ids[last]].sum()))
        if choice < len(choices) and sure < _SURE_SPAN:
            return Decision(choices[choice], confidence, *_users_words(layout, now))
        whole, text = layout.passage_at(first)
        begin, stop = int(layout.table[first, START]) - whole.start, int(layout.table[last, END]) - whole.start
        if choice < len(choices):
            value = choices[choice]
        else:
            begin, stop, value = self._inventory.speller.read(slot, text, begin, stop)
            confidence *= sure
        span = whole._replace(start=whole.start + begin, end=whole.start + stop)
        return Decision(value or None, confidence, span, text[begin:stop])

    def acts(self, logits: Logits) -> list[Act]:
        return [self._inventory.acts[number] for number in np.flatnonzero(logits.acts[:-1] > 0)]

    def deliberations(self, logits: Logits, sources: np.ndarray, memory: Memory) -> dict[SlotKey, Deliberation]:
        keys = [slot.key for slot in self._slots]
        gates, pointers = softmax(logits.gate).tolist(), softmax(logits.pointer).tolist()
        return {
            key: Deliberation(
                dict(zip(GATES, gates[number], strict=True)),
                [
                    (keys[source], memory[keys[source]].value, share)
                    for source, share in zip(sources[number], pointers[number], strict=True)
                    if source >= 0
                ],
            )
            for number, key in enumerate(keys)
        }


def _users_words(layout: Layout, now: int) -> tuple[Span, str]:
    """The source of a decision that no particular words account for."""
    passage = layout.window[now].passage
    return Span(passage.turn, "user", passage.user_offset, passage.user_offset + len(passage.user)), passage.user
