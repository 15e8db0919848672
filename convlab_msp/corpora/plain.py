"""The plain format: `{"id": ..., "turns": [{"system": ..., "user": ..., "state": ..., "acts": ...}]}`."""

from typing import Any

from convlab_msp.corpora.fields import checked, field, label, nested_state
from convlab_msp.dialogue import Act, Turn
from convlab_msp.errors import InputError, at


def read_turns(record: dict[str, Any]) -> tuple[Turn, ...]:
    turns, unanswered = [], ""
    for number, given in enumerate(field(record, "turns", list), 1):
        with at(f"turn {number}"):
            turn = {key.strip().lower(): value for key, value in checked(given, dict, "a turn").items()}
            if "assistant" in turn:
                turn.setdefault("system", turn.pop("assistant"))
            system = " ".join(filter(None, (unanswered, field(turn, "system", str, ""))))
            if turn.keys() == {"system"}:
                unanswered = system
                continue
            state = None if turn.get("state") is None else nested_state(turn["state"])
            acts = None if turn.get("acts") is None else tuple(map(_act, field(turn, "acts", list)))
            turns.append(Turn(system, field(turn, "user", str), state, acts))
            unanswered = ""
    if unanswered and not turns:
        raise InputError("no turn has a 'user'")
    return tuple(turns)


def _act(parts: Any) -> Act:
    if not isinstance(parts, list) or len(parts) != len(Act._fields):
        raise InputError("an act must be a list of four: [intent, domain, slot, value]")
    return Act(*(label(part, "an act") for part in parts))
