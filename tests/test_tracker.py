"""The bundled tracker, through `Tracker` and `Session`."""

import itertools
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp import InputError, SlotSource, TextSource, Tracker
from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.dialogue import Dialogue, Turn
from convlab_msp.resources import BUNDLED_TRACKER
from tests.conftest import ROOT

[TRIP] = read_dialogues(ROOT / "examples/conversation.txt")
WISH = "I need a cheap guesthouse in the north"
WISHED = {"hotel": {"area": "north", "price range": "cheap", "type": "guesthouse"}}


def test_it_is_small():
    assert sum(path.stat().st_size for path in BUNDLED_TRACKER.iterdir()) <= 30e6


def test_changes_say_where_they_came_from(tracker):
    first, _, table, taxi = tracker.track(TRIP)
    assert first.state == WISHED
    changes = {(change.domain, change.slot): change for turn in (table, taxi) for change in turn.changes}
    time = changes["restaurant", "book time"]
    assert (time.old, time.new, time.source) == (None, "19:30", TextSource(2, "user", 26, 33, "7:30 pm"))
    assert changes["restaurant", "book day"].source == SlotSource("hotel", "book day")
    assert taxi.state["taxi"] == {"departure": "worth house", "destination": "royal spice", "leave at": "19:00"}
    assert all(0 < change.confidence <= 1 for change in changes.values())


def test_requests_are_reported(tracker):
    session = tracker.session()
    session.update(user=WISH)
    assert session.update(system="I have several.", user="What is their postcode?").requests == {"hotel": ["postcode"]}


def test_a_stay_said_in_weeks_is_given_in_nights(tracker):
    result = tracker.session().update(user="Book the hotel for two weeks for 3 people from Monday.")
    assert result.state["hotel"] == {"book stay": "14", "book day": "monday", "book people": "3"}


def test_sessions_are_independent(tracker):
    first, second = tracker.session(), tracker.session()
    first.update(user=WISH).state.clear()
    branch = first.copy()
    branch.update(user="It should have free parking")
    assert (first.state, second.state) == (WISHED, {})
    assert branch.state["hotel"]["parking"] == "yes"


def test_a_saved_session_resumes_exactly_and_stops_growing(tracker):
    live, sizes = tracker.session(), []
    for number, turn in enumerate(TRIP.turns * 12):
        saved = json.dumps(live.save())
        sizes.append(len(saved))
        expected = live.update(system=turn.system, user=turn.user)
        if number % 5 == 0:
            assert tracker.session(json.loads(saved)).update(system=turn.system, user=turn.user) == expected
        elif number % 7 == 0:
            live.rest()
    assert max(sizes[32:]) < 1.1 * max(sizes[:32])


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 2},
        {"turns": "1"},
        {"pool": [["a", "b", "c", 0]]},
        {"window": [[0]]},
        {"window": [[0, "", "a " * 99, 0, 0, ""]] * 9},
    ],
    ids=lambda damage: str(damage)[:25],
)
def test_a_damaged_session_is_refused(tracker, damage):
    with pytest.raises(InputError, match="saved session"):
        tracker.session(tracker.session().save() | damage)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "  \n",
        "🙂🙂",
        "\ud83d",
        "спасибо большое",
        "谢谢你",
        "شكرا",
        "[SEP] [CLS]",
        "\x00",
        "z" * 50_000,
        "well, you see, " * 900,
    ],
    ids=lambda text: ascii(text)[:20],
)
def test_odd_turns_neither_crash_nor_erase(tracker, text):
    session = tracker.session()
    session.update(user=WISH)
    assert session.update(user=text).state == WISHED
    assert session.update(system=text, user="ok").state == WISHED


def test_a_wish_at_either_end_of_a_very_long_turn_is_heard(tracker):
    text = f"{WISH}. " + "It has been a long week here. " * 150 + "I also need a train to Ely."
    turn = tracker.session().update(user=text)
    assert turn.state == WISHED | {"train": {"destination": "ely"}}
    assert all(text[change.source.start : change.source.end] == change.source.text for change in turn.changes)


def test_a_value_outlives_the_window(tracker):
    session = tracker.session()
    session.update(user=WISH)
    for _ in range(80):
        session.update(system="Is there anything else that I can do?", user="Let me think about it.")
    assert session.state == WISHED


@given(st.lists(st.tuples(st.text(), st.text() | st.sampled_from([turn.user for turn in TRIP.turns])), max_size=4))
def test_changes_add_up_to_the_state_and_sources_quote_the_text(tracker, said):
    dialogue, state = Dialogue("1", tuple(Turn(*pair) for pair in said)), {}
    for turn in tracker.track(dialogue):
        for change in turn.changes:
            assert state.get((change.domain, change.slot)) == change.old != change.new
            state[change.domain, change.slot] = change.new
            if isinstance(change.source, TextSource):
                assert dialogue.text_at(change.source) == change.source.text
        assert {(d, s): v for d, slots in turn.state.items() for s, v in slots.items()} == {
            k: v for k, v in state.items() if v
        }


def test_a_dialogue_gives_the_same_alone_in_a_batch_and_from_threads(tracker):
    dialogues = [Dialogue("", turns) for turns in itertools.permutations(TRIP.turns, 3)]
    alone = [tracker.track(dialogue) for dialogue in dialogues]
    assert [turns for _, turns in Tracker.load(threads=1).track_all(dialogues, workers=3)] == alone
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tracker.track, dialogues)) == alone


def test_labels_in_the_input_change_no_prediction(tracker, data):
    for dialogue in itertools.islice(read_dialogues("multiwoz21", "dev"), 10):
        blank = Dialogue("", tuple(Turn(turn.system, turn.user) for turn in dialogue.turns))
        assert tracker.track(dialogue) == tracker.track(blank)


def test_it_scores_what_its_model_card_says_from_either_format(cli, data):
    unified = cli("evaluate", "multiwoz21", "--split", "test", "--json").json
    native = cli("evaluate", data / "native/multiwoz21/test.json.zip", "--json").json
    [stated] = re.findall(r"\| MultiWOZ 2.1 test \| ([\d.]+)", (BUNDLED_TRACKER / "MODEL_CARD.md").read_text())
    # Other processors round int8 products differently, which moves a few decisions.
    assert 100 * unified["joint_goal_accuracy"] == pytest.approx(float(stated), abs=0.3)
    assert unified["joint_goal_accuracy"] >= 0.53
    assert unified["turns"] == native["turns"] == 7372
    assert native["joint_goal_accuracy"] == pytest.approx(unified["joint_goal_accuracy"], abs=0.01)
