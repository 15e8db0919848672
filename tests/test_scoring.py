import json
import random

import pytest
from convlab.dst.evaluate_unified_datasets import evaluate as convlab_evaluate
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.corpora.predictions import PredictionWriter
from convlab_msp.dialogue import Dialogue, Turn, flatten
from convlab_msp.scoring.intervals import bootstrap_interval, paired_difference, wilson_interval
from convlab_msp.scoring.invented_names import NameInventor
from convlab_msp.scoring.judging import synonym_matcher
from convlab_msp.scoring.scores import Scores

AREA, DAY, TRAIN_DAY = ("hotel", "area"), ("hotel", "book day"), ("train", "day")


def labelled(states, text=""):
    return Dialogue("1", tuple(Turn("", text, state) for state in states))


def summary(gold, predicted, text=""):
    scores = Scores(multiwoz_schema())
    scores.add(labelled(gold, text), predicted)
    return scores.summary()


def test_the_papers_counts_and_rates():
    gold = [{AREA: "north"}, {AREA: "north"}, {AREA: "north"}, {}, {TRAIN_DAY: "monday"}]
    found = summary(gold, [{AREA: "North"}, {AREA: "east"}, {}, {AREA: "east"}, {TRAIN_DAY: "monday"}])
    rates = {"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4}
    assert found["slots"]["hotel/area"] == {"tp": 1, "tn": 1, "fp": 1, "fn": 1, "plfp": 1, **rates}
    assert found["domains"] == {"hotel": 0.4, "train": 1}
    assert (found["joint_goal_accuracy"], found["slot_accuracy"]) == (0.4, 0.7)
    assert [row["joint_goal_accuracy"] for row in found["by_turn"]] == [1, 0, 0, 0, 1]


def test_the_inherit_analysis():
    monday, both = {DAY: "monday"}, {DAY: "monday", TRAIN_DAY: "monday"}
    gold, predicted = [monday, monday, monday, both], [{DAY: "friday"}, {DAY: "friday"}, monday, both]
    expected = {"errors": 2, "kept_errors": 1, "revisions": 1, "indirect_mentions": 1, "indirect_mentions_tracked": 1}
    assert summary(gold, predicted)["inheritance"] == expected
    assert summary(gold, predicted, "on Monday")["inheritance"]["indirect_mentions"] == 0


def states(*values):
    return st.dictionaries(st.sampled_from([AREA, DAY, TRAIN_DAY]), st.sampled_from(values))


@given(st.lists(st.tuples(states("a b", "c", "a b|c", "dontcare"), states("AB", "c", "d", "dontcare")), min_size=1))
def test_agrees_with_convlabs_scorer(tmp_path_factory, pairs):
    gold, predicted = zip(*pairs, strict=True)
    path = tmp_path_factory.getbasetemp() / "predictions.json"
    with path.open("w") as file:
        writer = PredictionWriter(file, multiwoz_schema())
        writer.add(labelled(gold), predicted)
        writer.finish()
    ours, theirs = summary(gold, predicted), convlab_evaluate(path)
    assert (ours["joint_goal_accuracy"], ours["convlab_slot_f1"]) == pytest.approx(
        (theirs["accuracy"], theirs["slot_f1"])
    )


@pytest.mark.parametrize(("name", "stated"), [("attraction", 33.47), ("rest", 24.89)])
def test_agrees_with_another_systems_stated_figures(data, name, stated):
    scores = Scores(multiwoz_schema())
    for turns in json.loads((data / f"scoring/T5_result_zeroshot_{name}.json").read_text()).values():
        gold, predicted = ([flatten(turn[side]) for turn in turns.values()] for side in ("gt", "pr"))
        scores.add(labelled(gold), predicted)
    assert 100 * scores.summary()["joint_goal_accuracy"] == pytest.approx(stated, abs=0.005)


def test_synonyms_apply_only_when_named(data):
    lenient = synonym_matcher(data / "scoring/trippy_multiwoz21.json")
    assert lenient("centre", "center") and not lenient("centre", "north")
    assert summary([{AREA: "centre"}], [{AREA: "center"}])["joint_goal_accuracy"] == 0


def test_intervals():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert bootstrap_interval([1, 0] * 200, [1] * 400) == pytest.approx((0.451, 0.549), abs=0.006)
    # Ten turns that always fail together say no more than one.
    assert bootstrap_interval([10, 0] * 200, [10] * 400) == pytest.approx(bootstrap_interval([1, 0] * 200, [1] * 400))


def test_pairing_shows_a_gain_that_separate_intervals_hide():
    first = random.Random(0).choices(range(7), k=300)
    second = [right + (n % 15 == 0) for n, right in enumerate(first)]
    assert bootstrap_interval(first, [7] * 300)[1] > bootstrap_interval(second, [7] * 300)[0]
    assert paired_difference(first, second, [7] * 300)["difference_interval"][0] > 0
    assert paired_difference(first, first, [7] * 300)["p_value"] == 1


def test_invented_names_change_text_and_labels_alike_but_only_where_said():
    booked = {("inn", "name"): "the oak lodge", ("inn", "area"): "north"}
    cab = {("cab", "destination"): "oak lodge", ("cab", "departure"): "kings cross"}
    turns = (Turn("", "The Oak Lodge, in the north", booked), Turn("Oak Lodge?", "A cab from KX", booked | cab))
    inventor = NameInventor(["name", "departure", "destination"])
    first, second = inventor(Dialogue("1", turns)).turns
    name = first.state["inn", "name"]
    assert name.endswith(" lodge") and "oak" not in f"{name} {first.user} {second.system}".lower()
    assert first.user == f"{name.title()}, in the north"
    assert second.state == booked | cab | {("inn", "name"): name, ("cab", "destination"): name}
    assert (inventor.replaced, inventor.names) == (2, 3)


def test_evaluate_scores_invented_names_and_confidence(cli, tmp_path):
    turn = {"user": "I need a train to Ely", "state": {"train": {"destination": "ely"}}}
    (tmp_path / "one.jsonl").write_text(json.dumps({"id": "1", "turns": [turn]}))
    scores = cli("evaluate", tmp_path / "one.jsonl", "--invented-names", "--json").json
    assert scores["invented_names"]["kept"] == scores["invented_names"]["replaced"] == 1
    assert scores["confidence"]["changes"] == 1
    assert "With invented names" in cli("evaluate", tmp_path / "one.jsonl", "--invented-names").out
    assert cli("evaluate", tmp_path / "one.jsonl", "--invented-names", "title").refused("no value of the slots title")
