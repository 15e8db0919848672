import random
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp import Tracker
from convlab_msp.calibration import Calibration
from convlab_msp.comer.model import LastState
from convlab_msp.dialogue import Dialogue, Turn
from convlab_msp.model import Decision, Step
from convlab_msp.schema import Schema, Slot
from convlab_msp.scoring.confidence import ConfidenceCounts
from convlab_msp.training.calibrating import fitted_calibration

KEY = "cab", "to"


def test_the_scores_of_a_case_worked_by_hand():
    counts = ConfidenceCounts()
    for confidence, right in [(0.95, True), (0.95, True), (0.95, False), (0.65, True), (0.25, False)]:
        counts.add(confidence, right)
    expected = {
        "changes": 5,
        "accuracy": 0.6,
        "confident_accuracy": 0.75,
        "calibration_error": (0.85 + 0.35 + 0.25) / 5,
    }
    assert counts.summary() == pytest.approx(expected)
    assert ConfidenceCounts().summary() is None


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 50), st.floats(-50, 50))
def test_calibration_gives_a_probability_and_keeps_a_slots_order(first, second, slope, offset):
    calibration = Calibration.from_json(Calibration(slope, {KEY: offset}).to_json())
    assert 0 <= calibration(KEY, min(first, second)) <= calibration(KEY, max(first, second)) <= 1


@dataclass
class Parrot:
    """The smallest model: it takes the user's words for the value, and is always sure."""

    schema = Schema((Slot(*KEY),))
    start = LastState

    def step(self, context, turn, system, user):
        return Step(LastState({KEY: user}), {KEY: Decision(user, 0.99)}, [])


def test_a_tracker_that_is_too_sure_learns_how_often_it_is_right():
    rng = random.Random(0)
    dialogues = [Dialogue("", (Turn("", "home", {KEY: "home" if rng.random() < 0.7 else "work"}),)) for _ in range(500)]
    tracker = Tracker(Parrot(), fitted_calibration(Tracker(Parrot()), dialogues))
    [change] = tracker.session().update(user="home").changes
    assert change.confidence == pytest.approx(0.7, abs=0.04)
    assert fitted_calibration(tracker, dialogues[:5]) == Calibration()
