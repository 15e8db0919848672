"""ConvLab's unified format."""

from typing import Any

from convlab_msp.corpora.fields import Utterance, checked, field, label, nested_state, paired, speaker_named
from convlab_msp.dialogue import Act, Turn
from convlab_msp.errors import InputError, at


def read_turns(record: dict[str, Any]) -> tuple[Turn, ...]:
    # MultiWOZ's users always do something, so a turn of theirs without acts was never labelled.
    gaps_are_unlabelled = "multiwoz" in str(record.get("dataset"))
    utterances = []
    for number, turn in enumerate(field(record, "turns", list), 1):
        with at(f"turn {number}"):
            speaker, text = speaker_named(field(turn, "speaker", str)), field(turn, "utterance", str)
            if speaker is None:
                raise InputError(f"the speaker {turn['speaker']!r} is neither the user nor the system")
            if speaker == "system":
                utterances.append(Utterance(speaker, text))
                continue
            state = nested_state(turn["state"]) if "state" in turn else None
            acts = _acts(field(turn, "dialogue_acts", dict, {}))
            labelled = acts or ("dialogue_acts" in turn and not gaps_are_unlabelled)
            utterances.append(Utterance(speaker, text, state, acts if labelled else None))
    return paired(utterances)


def _acts(groups: dict[str, Any]) -> tuple[Act, ...]:
    return tuple(
        Act(*(label(checked(act, dict, "an act").get(part), f"an act's {part}") for part in Act._fields))
        for group in groups
        for act in field(groups, group, list)
    )
