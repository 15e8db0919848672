"""The schema-guided format, as in MultiWOZ 2.2."""

from typing import Any

from convlab_msp.corpora.fields import Utterance, field, label, paired, speaker_named
from convlab_msp.corpora.multiwoz_names import unified_slot, unified_value
from convlab_msp.dialogue import Act, State, Turn
from convlab_msp.errors import at


def read_turns(record: dict[str, Any]) -> tuple[Turn, ...]:
    utterances = []
    state: State = {}
    for number, turn in enumerate(field(record, "turns", list), 1):
        with at(f"turn {number}"):
            text = field(turn, "utterance", str)
            if speaker_named(field(turn, "speaker", str)) != "user":
                utterances.append(Utterance("system", text))
                continue
            acts: list[Act] = []
            for frame in field(turn, "frames", list):
                service = label(field(frame, "service", str), "'service'").lower()
                # A frame gives its service's whole state. A service without a frame keeps the state it had.
                state = {key: value for key, value in state.items() if key[0] != service}
                for slot, spellings in field(field(frame, "state", dict, {}), "slot_values", dict, {}).items():
                    if value := unified_value(label(spellings, slot)):
                        state[service, _slot(service, slot)] = value
                acts += (_act(service, action) for action in field(frame, "actions", list, []))
            utterances.append(Utterance("user", text, state, tuple(acts) or None))
    return paired(utterances)


def _slot(service: str, name: str) -> str:
    return unified_slot(service, name.removeprefix(f"{service}-"))


def _act(service: str, action: Any) -> Act:
    intent, slot = field(action, "act", str).lower(), _slot(service, field(action, "slot", str, ""))
    return Act(intent, service, slot, unified_value(label(action.get("values", action.get("value")), slot)))
