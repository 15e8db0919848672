import random
from dataclasses import fields
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.corpora.schema_inference import infer_schema
from convlab_msp.dialogue import Dialogue, Turn, new_labels
from convlab_msp.training.augmentation import Augmentation, phrases, phrasing
from convlab_msp.training.augmentation.briefs import brief
from convlab_msp.training.augmentation.endings import _in_place_of_a_value
from convlab_msp.training.augmentation.known_values import KnownValues
from convlab_msp.training.augmentation.moves import Scene
from convlab_msp.training.augmentation.rewording import new_values, other_words
from convlab_msp.training.augmentation.wordings import Wordings
from convlab_msp.values.alignment import Aligner
from tests.conftest import PIZZA

ORDERS = list(read_dialogues(PIZZA / "train.jsonl"))
SCHEMA = infer_schema(ORDERS)
INN, DAY = ("hotel", "name"), ("train", "day")
START, END = ("train", "departure"), ("train", "destination")


def stay(name):
    wished = {("hotel", "book day"): "monday"}
    turns = (
        Turn("", "A room on monday", wished),
        Turn(f"Try {name}.", "Fine", wished | {INN: name}),
        Turn("Booked.", "A train on friday", wished | {INN: name, DAY: "friday"}),
    )
    return Dialogue(name, turns)


STAYS = [stay(name) for name in ("oak lodge", "elm house", "ash cottage")]


def varied(seeds=40, which=0, **shares):
    augmentation = Augmentation(**shares)
    augmentation.prepare(multiwoz_schema(), STAYS)
    return [augmentation(STAYS[0], random.Random(seed))[which].turns for seed in range(seeds)]


@pytest.fixture(scope="module")
def augmenting():
    # These two can leave a value with no words like it, which only the categorical head then learns.
    unsaying = {"careless_typing": 0, "other_words": 0}
    augmentation = Augmentation(**{field.name: 0.6 for field in fields(Augmentation)} | unsaying)
    augmentation.prepare(SCHEMA, ORDERS)
    return augmentation, Aligner(SCHEMA)


@given(st.sampled_from(ORDERS), st.integers())
def test_augmented_labels_are_still_said(augmenting, dialogue, seed):
    augmentation, aligner = augmenting
    for changed in augmentation(dialogue, random.Random(seed)):
        for number, key, label in new_labels(changed):
            assert any(span.turn <= number for span in aligner.mentions(changed)[key, label]), changed


@given(st.sampled_from([getattr(phrases, name) for name in dir(phrases) if name[0].isupper()]), st.integers())
def test_every_template_comes_out_as_plain_words(templates, seed):
    templates = sum(templates.values(), ()) if isinstance(templates, dict) else templates
    values = dict.fromkeys(("slot", "domain", "old", "new", "other", "value", "it"), "x")
    for template in templates:
        assert not set(phrasing.one_of([template], random.Random(seed), *"abc", **values)) & set("(|){}")


def test_a_drill_begins_as_its_dialogue_does_or_in_brief_and_changes_only_what_its_acts_inform():
    drills = varied(100, which=1, drills=1)
    assert {drill[0] == STAYS[0].turns[0] for drill in drills} == {True, False}
    for drill in drills:
        assert drill[0].state.items() <= STAYS[0].turns[-1].state.items()
        for last, turn in pairwise(drill):
            changed = {key for key, _ in turn.state.items() ^ last.state.items()}
            assert turn.acts is not None or last.acts is None, "only the beginning has no acts"
            assert turn.acts is None or changed <= {(act.domain, act.slot) for act in turn.acts}


def trips():
    routes = [("ely", "york"), ("york", "hull"), ("hull", "ely")]
    return [
        Dialogue("", (Turn("", f"I travel from {start}, and I go to {end}", {START: start, END: end}),))
        for start, end in routes * 2
    ]


def test_a_brief_and_a_restatement_tell_rival_slots_apart():
    known, wishes = KnownValues(multiwoz_schema(), trips()), {START: "ely", END: "york"}
    start, end = known.schema[START], known.schema[END]
    briefs = [brief(wishes, "train", {}, known, random.Random(seed)) for seed in range(20)]
    again = [Scene(wishes, "train", known, random.Random(seed)).restatement(start, [end]) for seed in range(20)]
    for turn in briefs + again:
        assert all(f"{'from' if key == START else 'to'} {value}" in turn.user for key, value in turn.state.items())
    assert {START: "york", END: "ely"} in [turn.state for turn in again]


def test_other_words_mean_the_same():
    stay, people, day = (("hotel", f"book {name}") for name in ("stay", "people", "day"))
    state = {stay: "7", people: "2", day: "thursday"}
    dialogue = Dialogue("", (Turn("", "For 7 nights for two people from Thursday", state),))
    known = KnownValues(multiwoz_schema(), [dialogue])
    turns = [other_words(dialogue, known, random.Random(seed))[0] for seed in range(400)]
    meanings = {"a night": "1", "week": "7", "7 nights": "7", "and my": "2", "just me": "1", "from thur": "thursday"}
    for (words, value), key in zip(meanings.items(), [stay] * 3 + [people] * 2 + [day], strict=True):
        assert {turn.state[key] for turn in turns if words in turn.user} == {value}


def test_a_number_that_is_also_said_in_words_is_not_replaced():
    state = {("hotel", "book stay"): "5"}
    dialogue = Dialogue("", (Turn("", "For five nights", state), Turn("5 nights?", "Yes", state)))
    known = KnownValues(multiwoz_schema(), [dialogue])
    assert all(new_values(dialogue, known, random.Random(seed)) == dialogue.turns for seed in range(20))


def test_a_contrast_adds_an_unwanted_value_and_keeps_the_labels():
    augmentation = Augmentation(contrasts=1)
    augmentation.prepare(SCHEMA, ORDERS)
    contrasted = [augmentation(ORDERS[0], random.Random(seed))[0].turns for seed in range(20)]
    assert len({tuple(turn.user for turn in turns) for turns in contrasted}) > 5
    assert all([turn.state for turn in turns] == [turn.state for turn in ORDERS[0].turns] for turns in contrasted)


def test_a_users_clause_is_reused_only_if_it_tells_its_slot():
    said = {START: ("I leave from ely", "It is ely"), END: ("Yes, I go to ely, thanks", "It is ely")}
    dialogues = [Dialogue("", (Turn("", words, {key: "ely"}),)) for key in said for words in said[key]] * 3
    clauses = Wordings(dialogues).clauses
    assert (set(clauses[START]), set(clauses[END])) == ({("i leave from", "")}, {("i go to", "")})


def test_a_reference_takes_the_other_slots_value():
    known = KnownValues(multiwoz_schema(), STAYS)
    for seed in range(40):
        *_, last = _in_place_of_a_value(STAYS[0], known, random.Random(seed))
        assert last.state[DAY] == "monday"
        assert "day" in last.user and "friday" not in last.user


def test_a_reference_can_fill_a_slot_that_the_turn_left_empty():
    augmentation, first = Augmentation(references=1), STAYS[0].turns[0]
    augmentation.prepare(multiwoz_schema(), STAYS)
    trip = Dialogue("", (first, Turn("", "A train to ely.", first.state | {("train", "destination"): "ely"})))
    endings = [augmentation(trip, random.Random(seed))[0].turns[-1] for seed in range(20)]
    assert {(last.state.get(DAY), " on " in last.user) for last in endings} == {(None, False), ("monday", True)}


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
