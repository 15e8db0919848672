"""WOZ 2.0's own format."""

from typing import Any

from convlab_msp.corpora.fields import checked, field, label
from convlab_msp.corpora.multiwoz_names import unified_slot
from convlab_msp.dialogue import Act, Turn
from convlab_msp.errors import InputError, at

DOMAIN = "restaurant"

_UNIFIED_VALUES = {"center": "centre", "east side": "east"}
"""Labels that stray from the ontology, mended as ConvLab's copy of the corpus mends them."""


def read_turns(record: dict[str, Any]) -> tuple[Turn, ...]:
    turns = []
    for number, turn in enumerate(field(record, "dialogue", list), 1):
        with at(f"turn {number}"):
            informed = [belief for belief in field(turn, "belief_state", list) if _informs(belief)]
            state = {
                (DOMAIN, slot): value for belief in informed for slot, value in _pairs(field(belief, "slots", list))
            }
            acts = tuple(
                Act("request", DOMAIN, value) if slot == "request" else Act("inform", DOMAIN, slot, value)
                for slot, value in _pairs(field(turn, "turn_label", list, []))
            )
            turns.append(Turn(field(turn, "system_transcript", str, ""), field(turn, "transcript", str), state, acts))
    return tuple(turns)


def _informs(belief: Any) -> bool:
    act = field(belief, "act", str).strip().lower()
    if act not in ("inform", "request"):
        raise InputError(f"the act {act!r} is neither inform nor request")
    return act == "inform"


def _pairs(pairs: list[Any]) -> list[tuple[str, str]]:
    if any(len(checked(pair, list, "a label")) != 2 for pair in pairs):
        raise InputError("a label must be a pair: [slot, value]")
    return [(unified_slot(DOMAIN, label(slot, "a slot")), _value(value)) for slot, value in pairs]


def _value(given: Any) -> str:
    value = label(given, "a slot")
    return _UNIFIED_VALUES.get(value, value)
