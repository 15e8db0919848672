"""Predictions in ConvLab's format: a list with one sample for each user turn, in the data's order."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from rapidfuzz import fuzz

from convlab_msp.corpora.fields import field, label, nested_state
from convlab_msp.corpora.files import parse_json, read_text
from convlab_msp.corpora.reading import ALL, read_labelled
from convlab_msp.dialogue import Dialogue, State, nest
from convlab_msp.errors import InputError, at
from convlab_msp.schema import Schema
from convlab_msp.values.matching import skeleton

_STRAY_UTTERANCES = 0.02
"""Releases of a corpus differ in a few utterances. More than this share means that the order is wrong."""


class _Sample(NamedTuple):
    dialogue_id: str
    utterance: str
    state: State


class PredictionWriter:
    """Writes a dialogue at a time. Labels list every slot, because ConvLab's scorer checks only those listed."""

    def __init__(self, file: IO[str], schema: Schema) -> None:
        self._file = file
        self._empty = {slot.key: "" for slot in schema.slots}
        self._separator = "[\n"

    def add(self, dialogue: Dialogue, predicted: Sequence[State]) -> None:
        for number, (turn, state) in enumerate(zip(dialogue.turns, predicted, strict=True)):
            sample = {
                "dialogue_id": dialogue.id,
                "utt_idx": 2 * number,
                "speaker": "user",
                "utterance": turn.user,
                "state": nest(self._empty | (turn.state or {})),
                "predictions": {"state": nest(self._empty | state)},
            }
            self._file.write(self._separator + json.dumps(sample))
            self._separator = ",\n"

    def finish(self) -> None:
        self._file.write("\n]\n")


def with_predictions(dialogues: Iterable[Dialogue], path: Path) -> Iterator[tuple[Dialogue, list[State]]]:
    """Each dialogue with its predicted states, matched by id where the file has the data's ids, and else by order."""
    samples, dialogues = _read_samples(path), list(dialogues)
    turns = sum(len(dialogue.turns) for dialogue in dialogues)
    if len(samples) != turns:
        raise InputError(
            f"{path}: it has {len(samples)} predictions, but the data has {turns} user turns; check --split"
        )
    places = {dialogue.id: number for number, dialogue in enumerate(dialogues)}
    if len(places) == len(dialogues) and all(sample.dialogue_id in places for sample in samples):
        samples.sort(key=lambda sample: places[sample.dialogue_id])
    said = ((dialogue.id, turn.user) for dialogue in dialogues for turn in dialogue.turns)
    strays = [
        name
        for (name, text), sample in zip(said, samples, strict=True)
        if sample.utterance not in ("", text) and fuzz.ratio(skeleton(text), skeleton(sample.utterance)) < 80
    ]
    if len(strays) > _STRAY_UTTERANCES * turns:
        raise InputError(
            f"{path}: its utterances are not the data's, from dialogue {strays[0]} on; is the order the same?"
        )
    remaining = iter(samples)
    return ((dialogue, [next(remaining).state for _ in dialogue.turns]) for dialogue in dialogues)


def _read_samples(path: Path) -> list[_Sample]:
    with at(path):
        text = read_text(path)
        records = parse_json(text, numbers_as_text=True) if text.lstrip().startswith("[") else []
        if records and isinstance(records[0], dict) and "turns" not in records[0]:
            return [_sample(record, number) for number, record in enumerate(records, 1)]
    # What `track --json` writes serves too.
    return [
        _Sample(dialogue.id, turn.user, turn.state or {})
        for dialogue in read_labelled(path, ALL)
        for turn in dialogue.turns
    ]


def _sample(record: Any, number: int) -> _Sample:
    with at(f"prediction {number}"):
        state = nested_state(field(field(record, "predictions", dict), "state", dict))
        return _Sample(label(record.get("dialogue_id"), "'dialogue_id'"), field(record, "utterance", str, ""), state)
