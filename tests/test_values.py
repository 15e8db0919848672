import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp.dialogue import Dialogue, Turn
from convlab_msp.schema import Schema, Slot
from convlab_msp.training.augmentation import inventing
from convlab_msp.values.alignment import Aligner
from convlab_msp.values.alignment_counts import AlignmentCounts
from convlab_msp.values.matching import matches
from convlab_msp.values.numbers import find_days, find_numbers, in_words
from convlab_msp.values.spelling import Speller
from convlab_msp.values.times import find_times

NAME, TIME, PEOPLE = Slot("inn", "name"), Slot("inn", "time", "time"), Slot("inn", "people", "number", ("1",))
KIND = Slot("inn", "type", "categorical", ("guesthouse", "hotel"))
WIFI = Slot("inn", "internet", "categorical", ("yes", "no"), also_called=("wifi",))
SCHEMA = Schema((NAME, TIME, PEOPLE, KIND, WIFI))


@pytest.mark.parametrize(
    ("said", "clock"),
    [
        ("5:30pm", "17:30"),
        ("9:15 a.m.", "09:15"),
        ("12 am", "00:00"),
        ("12:10 PM", "12:10"),
        ("5:30\u202fPM", "17:30"),
        ("noon", "12:00"),
        ("10.15", "10:15"),
        ("1745", "17:45"),
        ("24:30", "24:30"),
        ("seven thirty pm", "19:30"),
        ("half past six in the evening", "18:30"),
        ("quarter to one pm", "12:45"),
        ("quarter to twelve in the morning", "11:45"),
        ("quarter to 12 pm", "11:45"),
        ("twenty to nine", "08:40"),
        ("ten past 4 pm", "16:10"),
        ("8 o'clock tonight", "20:00"),
        ("half seven pm", "19:30"),
        ("ten to 5 pm", "16:50"),
        ("10 to 5 pm", "16:50"),
        ("20 past 6 in the evening", "18:20"),
        ("quarter of six pm", "17:45"),
        ("quarter till twelve in the morning", "11:45"),
        ("six twenty two pm", "18:22"),
        ("seven oh eight", "07:08"),
        ("nineteen thirty", "19:30"),
        ("eighteen hundred hours", "18:00"),
        ("7 30 pm", "19:30"),
        ("7ish pm", "19:00"),
        ("noonish", "12:00"),
        ("17h", "17:00"),
        ("8 tomorrow evening", "20:00"),
        ("6 on Friday evening", "18:00"),
    ],
)
def test_times(said, clock):
    assert list(find_times(f"by {said} please")) == [(3, 3 + len(said), clock)]


@pytest.mark.parametrize(
    ("text", "clocks"),
    [
        ("tonight at 8", ["20:00"]),
        ("Friday evening at around 6:15", ["18:15"]),
        ("this afternoon after 11:30", ["11:30"]),
        ("Friday night at 08:00", ["08:00"]),
        ("Good evening, at 7:30", ["07:30"]),
        ("from ten to 5 pm", ["17:00"]),
        ("change 5 to 6 pm", ["18:00"]),
        ("at 7 12 of us, or at six twenty people", []),
    ],
)
def test_the_words_around_a_time(text, clocks):
    assert [clock for *_, clock in find_times(text)] == clocks


@pytest.mark.parametrize(
    "text",
    ["for 5 people", "train TR1234", "call 01223356354", "at 31:00", "I am one", "517a Mill Lane", "tonight for 8"],
)
def test_what_is_not_a_time(text):
    assert not list(find_times(text))


@given(st.integers(0, 23), st.sampled_from([0, 5, 15, 30, 45, 59]), st.integers())
def test_every_spoken_time_reads_back(hour, minute, seed):
    clock, said = inventing.time(f"{hour:02}:{minute:02}", random.Random(seed))
    assert [found[2] for found in find_times(f"at {said}")] == [clock]


@given(st.integers(0, 99))
def test_numbers_read_back(number):
    text = f"{in_words(number)} adults, {number} bags, at 10:30"
    assert [found[2] for found in find_numbers(text)] == [str(number)] * 2


@given(st.integers(1, 23), st.integers(1, 59))
def test_any_time_in_words_reads_back(hour, minute):
    said = f"{in_words(hour)} {'oh ' * (minute < 10)}{in_words(minute)}"
    assert list(find_times(f"at {said}.")) == [(3, 3 + len(said), f"{hour:02}:{minute:02}")]


@pytest.mark.parametrize(
    ("said", "digits"),
    [("a dozen", "12"), ("half a dozen", "6"), ("two dozen", "24"), ("a couple", "2"), ("fourty-two", "42")],
)
def test_other_words_for_numbers(said, digits):
    assert list(find_numbers(f"for {said} please")) == [(4, 4 + len(said), digits)]


@given(st.text())
def test_finders_give_spans_inside_any_text(text):
    finders = find_times, find_numbers, find_days
    assert all(0 <= start < end <= len(text) for find in finders for start, end, _ in find(text))


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("a week", ["7"]),
        ("a Fortnight", ["14"]),
        ("a couple of weeks", ["14"]),
        ("a 3-week stay", ["21"]),
        ("one week and a night", ["8"]),
        ("2 weeks and 3 people", ["14", "3"]),
        ("3 nights next week", ["3"]),
        ("2 weekends", ["2"]),
        ("half a week or 1.5 weeks", []),
    ],
)
def test_weeks_are_counted_in_days(said, days):
    assert [found[2] for found in find_days(f"for {said} please")] == days


@given(st.integers(1, 99), st.integers(1, 9))
def test_weeks_and_days_read_back(weeks, days):
    said = f"{in_words(weeks)} weeks and {days} days"
    assert find_days(said) == [(0, len(said), str(7 * weeks + days))]


@pytest.mark.parametrize(
    ("name", "value"), [("book stay", "14"), ("rental_days", "14"), ("stay in weeks", "2"), ("people", "2")]
)
def test_only_a_slot_that_counts_days_turns_weeks_into_them(name, value):
    slot = Slot("inn", name, "number")
    assert Speller({}, ()).read(slot, "two weeks", 0, 3).value == value
    dialogue = Dialogue("a", (Turn("", "two weeks", {slot.key: value}),))
    assert Aligner(Schema((slot,))).mentions(dialogue)[slot.key, value]


def test_matching_ignores_case_and_spaces_and_only_labels_offer_alternatives():
    assert matches("night club|disco", "NightClub")
    assert not matches("disco", "disco|night club")


@pytest.mark.parametrize(
    ("slot", "label", "text", "words"),
    [
        (NAME, "blue boar", "The Blue Boar, please", "Blue Boar"),
        (NAME, "kings arms", "the King's Arms!", "King's Arms"),
        (NAME, "wheatsheaf", "try the wheatshaef", "wheatshaef"),
        (TIME, "17:30", "around 5:30pm", "5:30pm"),
        (PEOPLE, "4", "we are four", "four"),
        (KIND, "guesthouse", "a guest house", "guest house"),
        (WIFI, "yes", "with wifi", "wifi"),
    ],
)
def test_alignment(slot, label, text, words):
    dialogue = Dialogue("1", (Turn("", text, {slot.key: label}),))
    assert [dialogue.text_at(span) for span in Aligner(SCHEMA).mentions(dialogue)[slot.key, label]] == [words]


def test_labels_that_cannot_be_aligned_are_counted_per_slot():
    counts = AlignmentCounts()
    for text in ("the Blue Boar", "that place"):
        counts.add(Dialogue("1", (Turn("", text, {NAME.key: "blue boar", PEOPLE.key: "1"}),)), Aligner(SCHEMA))
    assert counts.shares() == {NAME.key: 0.5, PEOPLE.key: 0}


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("The King's Arms", "kings arms"),
        ("wheatshaef", "wheatsheaf"),
        ("Wheatsheaf Inn", "wheatsheaf"),
        ("Studio 55", "studio 55"),
        ("Cotswald Lodge", "cotswald lodge"),
        ("Quite\u00a0 New Place", "quite new place"),
        ("Zoe\u0308’s", "zoë's"),
    ],
)
def test_spelling_mends_a_slip_only_where_one_name_fits(said, value):
    known = ["kings arms", "wheatsheaf", "studio 54", "cotswold lodge", "cotsweld lodge"]
    speller = Speller.from_json(Speller.learn(SCHEMA, [(NAME.key, name, name) for name in known]).to_json())
    assert speller.spell(NAME.key, said) == value


def test_a_short_form_is_learnt_only_if_it_means_one_label():
    counts, aligner = AlignmentCounts(), Aligner(SCHEMA)
    said = [("the Mitre", "mitre and crown hall")] * 3 + [
        ("a lodge", "elm park lodge"),
        ("a lodge", "ash grove lodge"),
    ] * 3
    for text, label in said:
        counts.add(Dialogue("1", (Turn("", text, {NAME.key: label}),)), aligner)
    speller = Speller.learn(SCHEMA, counts.spellings, counts.short_forms)
    assert [speller.spell(NAME.key, words) for words in ("Mitre", "lodge")] == ["mitre and crown hall", "lodge"]


def test_among_few_labels_a_word_of_one_stands_for_it():
    labels = ["swimming pool"] * 100 + ["mitre inn"] * 100 + ["mitre"] * 9 + ["rock pool"] * 5 + ["rock bar"] * 5
    speller = Speller.learn(SCHEMA, [(NAME.key, label, label) for label in labels])
    assert [speller.spell(NAME.key, words) for words in ("pool", "mitre", "rock")] == [
        "swimming pool",
        "mitre inn",
        "rock",
    ]


def test_a_new_value_keeps_its_case_where_the_labels_have_case():
    assert Speller.learn(SCHEMA, [(NAME.key, "ada", "Ada")]).spell(NAME.key, "McKay") == "McKay"


def test_part_of_a_time_or_number_gives_the_whole():
    speller = Speller({}, ())
    assert speller.read(TIME, "at 5:30 pm", 3, 7) == (3, 10, "17:30", True)
    assert speller.read(PEOPLE, "twenty five of us", 7, 11) == (0, 11, "25", True)
