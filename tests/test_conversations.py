"""What people really say, to the bundled tracker."""

import json

import pytest

from convlab_msp.dialogue import flatten


@pytest.mark.parametrize(
    ("said", "domain", "expected"),
    [
        (
            ["A cheap restaurant in the north.", "What food?", "Let's make it the south."],
            "restaurant",
            {"area": "south"},
        ),
        (
            ["Book the Ashley Hotel for 3 nights.", "Done.", "Sorry, we're staying 5 nights."],
            "hotel",
            {"book stay": "5"},
        ),
        (
            ["I want Chinese food.", "I have Golden House and Rice House.", "The second one."],
            "restaurant",
            {"name": "rice house"},
        ),
        (
            ["Any museums?", "How about Kettle's Yard?", "No, I've seen it. Something else?"],
            "attraction",
            {"name": None},
        ),
        (
            ["I want a guesthouse.", "There's Acorn Guest House, Allenbell and Worth House.", "Let's do the last one."],
            "hotel",
            {"name": "worth house"},
        ),
        (
            ["I want a hotel in the north", "What price?", "Whatever, I don't mind."],
            "hotel",
            {"price range": "dontcare"},
        ),
        (["ned a chep resturant in teh nort"], "restaurant", {"price range": "cheap", "area": "north"}),
        (["A taxi from Nandos to Ely Cathedral, leaving at 7 pm."], "taxi", {"leave at": "19:00"}),
        (["I need a train arriving by half past six in the evening."], "train", {"arrive by": "18:30"}),
        (
            ["I need the Gonville Hotel for eleven nights for twelve people."],
            "hotel",
            {"book stay": "11", "book people": "12"},
        ),
        (["Do you know a restaurant called Thai Orchid?"], "restaurant", {"name": "thai orchid", "food": None}),
        (["Book me a table at Golden Wok Express."], "restaurant", {"name": "golden wok express"}),
        (["Is there a room at the Lensfeild Hotel?"], "hotel", {"name": "lensfield hotel"}),
        (["Book Nandos for 12 people at 8 pm on Tuesday"], "restaurant", {"book people": "12", "book time": "20:00"}),
        (["I need 11 train tickets to Ely on Monday"], "train", {"book people": "11"}),
        (["train to ely on tues"], "train", {"day": "tuesday"}),
        (["I need a taxi from Nandos this evening at 7:30"], "taxi", {"leave at": "19:30"}),
        (
            ["A table at Nandos at 19:00 on Friday", "19:00 is full. Would 20:00 do?", "Yes, that's fine"],
            "restaurant",
            {"book time": "20:00"},
        ),
        (["lookin 4 a gesthouse w/ free parkng"], "hotel", {"type": "guesthouse", "parking": "yes"}),
    ],
    ids=lambda value: value[-1][:30] if isinstance(value, list) else "",
)
def test_it_is_heard(tracker, said, domain, expected):
    session = tracker.session()
    for system, user in zip(["", *said[1::2]], said[::2], strict=True):
        session.update(system=system, user=user)
    assert {slot: session.state[domain].get(slot) for slot in expected} == expected


def test_every_development_case_comes_out_right(tracker, data):
    for case in json.loads((data.parent / "cases/conversations.json").read_text(encoding="utf-8")):
        session = tracker.session()
        for turn in case["turns"]:
            session.update(**turn)
        found, wanted = flatten(session.state), flatten(case["state"])
        for key in (found.keys() | wanted.keys()) - set(map(tuple, case["either"])):
            assert found.get(key, "") in wanted.get(key, "").split("|"), case["turns"]
