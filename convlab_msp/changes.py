"""What a session says about each turn."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from convlab_msp.dialogue import Act, Dialogue, NestedState, SlotKey, Turn, flatten
from convlab_msp.model import Deliberation


@dataclass(frozen=True)
class TextSource:
    """`text` is characters `start` to `end` of what `speaker` said in `turn`, counted from 0."""

    turn: int
    speaker: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class SlotSource:
    """The value was inherited from this slot."""

    domain: str
    slot: str


@dataclass(frozen=True)
class Change:
    """`old` is None for a slot that was empty, and `new` for one that is now."""

    domain: str
    slot: str
    old: str | None
    new: str | None
    confidence: float
    source: TextSource | SlotSource | None


@dataclass(frozen=True)
class TrackedTurn:
    state: NestedState
    changes: list[Change]
    acts: list[Act]
    """What the user did, as ConvLab's `[intent, domain, slot, value]`."""
    deliberations: Callable[[], dict[SlotKey, Deliberation]] = field(default=dict, repr=False, compare=False)
    """Call it for every slot's pool and gate."""

    @property
    def requests(self) -> dict[str, list[str]]:
        """What the user asked for in this turn, by domain."""
        requests: dict[str, list[str]] = {}
        for act in self.acts:
            if act.intent == "request":
                requests.setdefault(act.domain, []).append(act.slot)
        return requests

    def to_json(self) -> dict[str, Any]:
        return {
            "state": self.state,
            "changes": [asdict(change) for change in self.changes],
            "acts": [list(act) for act in self.acts],
            "requests": self.requests,
        }


def as_labelled(dialogue: Dialogue, tracked: Sequence[TrackedTurn]) -> Dialogue:
    """The dialogue with the tracker's states and acts in place of any labels."""
    pairs = zip(dialogue.turns, tracked, strict=True)
    turns = tuple(Turn(said.system, said.user, flatten(turn.state), tuple(turn.acts)) for said, turn in pairs)
    return Dialogue(dialogue.id, turns)
