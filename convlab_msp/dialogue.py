"""Dialogues and their states, as plain typed data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

SlotKey = tuple[str, str]
"""A domain and a slot's name in it."""

State = dict[SlotKey, str]
"""The filled slots. A label may list alternatives, as `a|b`."""

NestedState = dict[str, dict[str, str]]
"""A state as users see it: domain, then slot."""

DONTCARE = "dontcare"


class Act(NamedTuple):
    intent: str
    domain: str
    slot: str = ""
    value: str = ""


class Span(NamedTuple):
    """Characters `start` to `end` of what `speaker` ("system" or "user") said in `turn`, counted from 0."""

    turn: int
    speaker: str
    start: int
    end: int


@dataclass(frozen=True)
class Turn:
    """What the system said, then the user. `state` and `acts` are None where they are not labelled."""

    system: str
    user: str
    state: State | None = None
    acts: tuple[Act, ...] | None = None

    def said_by(self, speaker: str) -> str:
        return self.user if speaker == "user" else self.system

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {"system": self.system, "user": self.user}
        if self.state is not None:
            record["state"] = nest(self.state)
        if self.acts is not None:
            record["acts"] = [list(act) for act in self.acts]
        return record


@dataclass(frozen=True, eq=False)
class Dialogue:
    id: str
    turns: tuple[Turn, ...]
    split: str | None = None

    def text_at(self, span: Span) -> str:
        return self.turns[span.turn].said_by(span.speaker)[span.start : span.end]

    def to_json(self) -> dict[str, Any]:
        """The dialogue in the plain format."""
        return {"id": self.id, "turns": [turn.to_json() for turn in self.turns]}


def nest(state: State) -> NestedState:
    nested: NestedState = {}
    for (domain, slot), value in state.items():
        nested.setdefault(domain, {})[slot] = value
    return nested


def flatten(nested: NestedState) -> State:
    return {(domain, slot): value for domain, slots in nested.items() for slot, value in slots.items() if value}


def new_labels(dialogue: Dialogue) -> Iterator[tuple[int, SlotKey, str]]:
    """The turn, slot and label wherever a slot takes a new value other than `dontcare`."""
    last: dict[SlotKey, str] = {}
    for number, turn in enumerate(dialogue.turns):
        if turn.state is not None:
            yield from (
                (number, key, label) for key, label in turn.state.items() if label not in (last.get(key), DONTCARE)
            )
            last = turn.state
