import random
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.corpora.schema_inference import infer_schema
from convlab_msp.dialogue import Dialogue, Turn, new_labels
from convlab_msp.training.augmentation import Augmentation
from convlab_msp.values.alignment import Aligner
from tests.conftest import PIZZA

ORDERS = list(read_dialogues(PIZZA / "train.jsonl"))
SCHEMA = infer_schema(ORDERS)
INN, DAY = ("hotel", "name"), ("train", "day")


def stay(name):
    wished = {("hotel", "book day"): "monday"}
    turns = (
        Turn("", "A room on monday", wished),
        Turn(f"Try {name}.", "Fine", wished | {INN: name}),
        Turn("Booked.", "A train on friday", wished | {INN: name, DAY: "friday"}),
    )
    return Dialogue(name, turns)


STAYS = [stay(name) for name in ("oak lodge", "elm house", "ash cottage")]


def varied(seeds=40, **shares):
    augmentation = Augmentation(**shares)
    augmentation.prepare(multiwoz_schema(), STAYS)
    return [augmentation(STAYS[0], random.Random(seed)).turns for seed in range(seeds)]


@pytest.fixture(scope="module")
def augmenting():
    # A slip can leave a short value with no words like it, which training then skips.
    augmentation = Augmentation(**{field.name: 0.6 for field in fields(Augmentation)} | {"careless_typing": 0})
    augmentation.prepare(SCHEMA, ORDERS)
    return augmentation, Aligner(SCHEMA)


@given(st.sampled_from(ORDERS), st.integers())
def test_augmented_labels_are_still_said(augmenting, dialogue, seed):
    augmentation, aligner = augmenting
    changed = augmentation(dialogue, random.Random(seed))
    for number, key, label in new_labels(changed):
        assert any(span.turn <= number for span in aligner.mentions(changed)[key, label])


def test_a_reference_takes_the_other_slots_value():
    for *_, last in varied(references=1):
        assert last.state[DAY] == "monday"
        assert "day" in last.user and "friday" not in last.user


def test_an_offer_enters_the_state_only_as_the_user_picks():
    endings = [turns[-1] for turns in varied(200, offers=1)]
    assert any(INN not in last.state for last in endings)
    picks = [last for last in endings if "second" in last.user]
    for last in picks:
        offered = sorted((stay.id for stay in STAYS if stay.id in last.system), key=last.system.index)
        assert last.state[INN] == offered[1]
    assert picks


def test_careless_typing_changes_only_the_users_words():
    typed = varied(100, careless_typing=1)
    assert len({turns[2].user for turns in typed}) > 3
    assert all(
        (turn.system, turn.state) == (clean.system, clean.state)
        for turns in typed
        for turn, clean in zip(turns, STAYS[0].turns, strict=True)
    )


def test_turns_run_together_only_where_the_user_says_the_values():
    assert {tuple(turn.user for turn in turns) for turns in varied(run_together=1)} == {
        ("A room on monday", "Fine A train on friday")
    }
