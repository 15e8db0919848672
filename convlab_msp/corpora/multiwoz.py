"""MultiWOZ's `data.json` format, as in releases 2.0, 2.1, 2.3 and 2.4."""

from collections.abc import Iterator
from typing import Any

from convlab_msp.corpora.fields import Utterance, checked, field, label, paired
from convlab_msp.corpora.multiwoz_names import unified_slot, unified_value
from convlab_msp.dialogue import Act, State, Turn
from convlab_msp.errors import InputError, at


def read_turns(record: dict[str, Any]) -> tuple[Turn, ...]:
    log = field(record, "log", list)
    utterances = []
    for number, entry in enumerate(log):
        with at(f"log entry {number + 1}"):
            text = field(entry, "text", str)
            if number % 2:
                utterances.append(Utterance("system", text))
                continue
            # The state after a user's turn is stored with the system's answer.
            state = _state(field(log[number + 1], "metadata", dict)) if number + 1 < len(log) else None
            acts = entry.get("dialog_act")
            utterances.append(
                Utterance("user", text, state, tuple(_acts(acts)) or None if isinstance(acts, dict) else None)
            )
    return paired(utterances)


def _state(metadata: dict[str, Any]) -> State:
    return {
        (domain, unified_slot(domain, slot)): value
        for domain, parts in metadata.items()
        for part in ("semi", "book")
        for slot, given in field(parts, part, dict, {}).items()
        if slot not in ("booked", "ticket") and (value := unified_value(label(given, f"{domain}/{slot}")))
    }


def _acts(grouped: dict[str, Any]) -> Iterator[Act]:
    for name in grouped:
        domain, _, intent = name.lower().partition("-")
        for pair in field(grouped, name, list):
            if len(checked(pair, list, "an act")) != 2:
                raise InputError("an act must be a pair: [slot, value]")
            slot, value = (label(part, "an act") for part in pair)
            yield Act(intent, domain, unified_slot(domain, slot), unified_value(value))
