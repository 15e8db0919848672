"""From one turn's logits to decisions. Training, validation and every interface decode here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from convlab_msp.dialogue import DONTCARE, Act, SlotKey, Span, State
from convlab_msp.inventory import Inventory
from convlab_msp.model import Decision, Deliberation
from convlab_msp.msp.layout import Layout
from convlab_msp.msp.pool import Memory
from convlab_msp.msp.segments import END, ID, START
from convlab_msp.msp.settings import ANY, GATES, HIT, MENTIONED, NONE, Settings
from convlab_msp.msp.tensors import Logits
from convlab_msp.schema import Slot

_SURE_SPAN = 0.25
_CLEAR_CHOICE = 0.8
_NEARLY_AS_LIKELY = 2.0
"""In logits: about a seventh of the probability."""


class _Found(NamedTuple):
    first: int
    last: int
    span: Span
    text: str
    value: str
    recognised: bool


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


class Decoder:
    """Its methods take the logits and pool sources of one turn, without the row and turn axes."""

    def __init__(self, inventory: Inventory, settings: Settings) -> None:
        self._inventory = inventory
        self._slots = inventory.schema.slots
        self._numbers = np.arange(len(self._slots))
        self._settings = settings
        self._penalties = settings.dontcare_penalty * (np.arange(len(GATES)) == ANY)
        self._bonuses = settings.reread_bonus * (np.arange(len(GATES)) == HIT)

    def decide(
        self, logits: Logits, sources: np.ndarray, memory: Memory, layout: Layout, now: int
    ) -> dict[SlotKey, Decision]:
        """The slots that change at segment `now` of the layout."""
        # A withdrawn wish is no slip of the labels, so only empty slots bear the penalty.
        scores, filled = logits.gate - self._penalties, [self._inventory.schema.index[key] for key in memory]
        scores[filled] = logits.gate[filled] + self._bonuses
        shares = softmax(scores)
        gates, lenders = shares.argmax(-1).tolist(), sources[self._numbers, logits.pointer.argmax(-1)].tolist()
        decisions: dict[SlotKey, Decision] = {}
        offers: dict[SlotKey, list[Decision]] = {}
        always_keeps = self._settings.strategy == "changed_state"
        for number, (slot, gate, lender) in enumerate(zip(self._slots, gates, lenders, strict=True)):
            if (gate == NONE and slot.key not in memory) or (gate == MENTIONED and (always_keeps or lender == number)):
                continue
            confidence = float(shares[number, gate])
            if gate == HIT:
                decisions[slot.key] = self._hit(slot, logits, number, confidence, layout, now)
            elif gate == MENTIONED and lender >= 0:
                offers[slot.key] = self._pool(logits.pointer[number], sources[number], memory, confidence)
            else:
                decisions[slot.key] = Decision(
                    DONTCARE if gate == ANY else None, confidence, *_users_words(layout, now)
                )
        old = {key: mention.value for key, mention in memory.items()}
        self._inherit(offers, decisions, old)
        if self._settings.weigh_values:
            # The gate may be sure that there is a value, and yet no one value be likelier than none.
            for key in decisions.keys() - old.keys():
                if decisions[key].confidence <= shares[self._inventory.schema.index[key], NONE]:
                    del decisions[key]
        return {key: decision for key, decision in decisions.items() if decision.value != old.get(key)}

    def _pool(self, pointer: np.ndarray, sources: np.ndarray, memory: Memory, confidence: float) -> list[Decision]:
        """A decision for each entry of a pool, the likeliest first."""
        entries = sorted(zip(softmax(pointer).tolist(), sources.tolist(), strict=True), reverse=True)
        pool = [(share, self._slots[source].key) for share, source in entries if source >= 0]
        return [Decision(memory[key].value, confidence * share, inherited_from=key) for share, key in pool]

    def _inherit(self, offers: dict[SlotKey, list[Decision]], decisions: dict[SlotKey, Decision], old: State) -> None:
        """Of two slots that must differ, the surer picks first, and the other takes the best that is left."""
        for key in sorted(offers, key=lambda key: -offers[key][0].confidence):
            rivals = [(key[0], name) for name in self._slots[self._inventory.schema.index[key]].differs_from]
            taken = [decisions[rival].value for rival in rivals if rival in decisions]
            taken += [old.get(rival) for rival in rivals if rival not in decisions and rival not in offers]
            if free := [offer for offer in offers[key] if offer.value not in taken]:
                decisions[key] = free[0]

    def _hit(self, slot: Slot, logits: Logits, number: int, confidence: float, layout: Layout, now: int) -> Decision:
        choices, shares = self._settings.choices(slot), softmax(logits.choice[number])
        choice = int(shares.argmax())
        start, end = logits.start[number, : len(layout.table)], logits.end[number, : len(layout.table)]
        copies = choice == len(choices)
        found = self._copy(slot, layout, start, end, _NEARLY_AS_LIKELY if copies else 0)
        # Two mentions of one value share the probability, and that is no doubt about the value.
        ids = layout.table[:, ID]
        sure = float(softmax(start)[ids == ids[found.first]].sum() * softmax(end)[ids == ids[found.last]].sum())
        if choices and copies and not found.recognised:
            # Words such as "just me" are no number, but the categorical head may be clear about what they mean.
            runner_up = int(shares[:choice].argmax())
            choice = runner_up if shares[runner_up] > _CLEAR_CHOICE * shares[:choice].sum() else choice
        confidence *= float(shares[choice])
        if choice == len(choices):
            return Decision(found.value or None, confidence * min(sure, 1.0), found.span, found.text)
        source = (found.span, found.text) if sure >= _SURE_SPAN else _users_words(layout, now)
        return Decision(choices[choice], confidence, *source)

    def _copy(self, slot: Slot, layout: Layout, start: np.ndarray, end: np.ndarray, margin: float) -> _Found:
        """The likeliest span, unless it spells nothing known and one that overlaps it and is nearly as likely does."""
        readings = (self._read(slot, layout, *tokens) for tokens in layout.likely_spans(start, end, margin))
        best = next(readings)
        rivals = (
            other for other in readings if other.recognised and other.first <= best.last and best.first <= other.last
        )
        return best if best.recognised or not margin else next(rivals, best)

    def _read(self, slot: Slot, layout: Layout, first: int, last: int) -> _Found:
        whole, text = layout.passage_at(first)
        begin, stop = int(layout.table[first, START]) - whole.start, int(layout.table[last, END]) - whole.start
        begin, stop, value, recognised = self._inventory.speller.read(slot, text, begin, stop)
        span = whole._replace(start=whole.start + begin, end=whole.start + stop)
        return _Found(first, last, span, text[begin:stop], value, recognised)

    def acts(self, logits: Logits) -> list[Act]:
        return [self._inventory.acts[number] for number in (logits.acts[:-1] > 0).nonzero()[0].tolist()]


def deliberations(
    keys: Sequence[SlotKey], gate: np.ndarray, pointer: np.ndarray, sources: np.ndarray, memory: Memory
) -> dict[SlotKey, Deliberation]:
    gates, pointers = softmax(gate).tolist(), softmax(pointer).tolist()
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
