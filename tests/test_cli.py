import json
import subprocess
import sys

import pytest
from convlab.dst.evaluate_unified_datasets import evaluate as convlab_evaluate

from tests.conftest import PIZZA, ROOT

EXAMPLE = ROOT / "examples/conversation.txt"


@pytest.fixture
def labelled(tmp_path):
    """Three dialogues, of which the tracker can get the first two right."""
    wishes = [("A train to Ely", "ely"), ("A train to Norwich", "norwich"), ("A train to Leicester", "<b>york</b>")]
    lines = [
        json.dumps({"id": f"d{n}", "turns": [{"user": said, "state": {"train": {"destination": label}}}]})
        for n, (said, label) in enumerate(wishes)
    ]
    (tmp_path / "data.jsonl").write_text("\n".join(lines))
    return tmp_path / "data.jsonl"


def test_track_shows_changes_and_their_sources(cli):
    out = cli("track", EXAMPLE).out
    assert 'restaurant/book time = 19:30   [from "7:30 pm", user, turn 3, ' in out
    assert "restaurant/book day = friday   [inherited from hotel/book day, " in out


def test_track_json_is_the_plain_format_from_a_file_or_standard_input(cli):
    tracked = cli("track", EXAMPLE, "--json").json
    assert tracked["turns"][-1]["state"]["taxi"]["leave at"] == "19:00"
    assert cli("track", "--json", stdin=EXAMPLE.read_text()).json == tracked
    assert cli("track", "-", "--json", stdin=json.dumps(tracked)).json == tracked


def test_the_prompt(cli):
    typed = "I need a train\nSystem: Where are you going?\nTo Ely\n/new\na cheap restaurant\n/quit\nunread\n"
    states = [line for line in cli("track", stdin=typed).out.splitlines() if line.startswith("State")]
    assert states == ["State:  (empty)", "State:  train/destination = ely", "State:  restaurant/price range = cheap"]


def test_control_characters_stay_text_in_the_terminal(cli):
    out = cli("track", stdin=json.dumps({"id": "\x1b]0;x\x07", "turns": [{"user": "hi \x1b[2J\r\ud83d"}]})).out
    assert "\x1b" not in out and "\r" not in out and r"hi \x1b[2J" in out


def test_evaluate_writes_predictions_that_convlab_scores_the_same(cli, labelled, tmp_path):
    path = tmp_path / "predictions.json"
    scores = cli("evaluate", labelled, "--save-predictions", path, "--json").json
    assert scores["joint_goal_accuracy"] == convlab_evaluate(path)["accuracy"] == 2 / 3
    assert scores["signature"] == "data:data.jsonl|split:all|turns:3|match:convlab"
    samples = json.loads(path.read_text())[::-1]
    path.write_text(json.dumps(samples))
    assert cli("evaluate", labelled, "--predictions", path, "--json").json == scores | {"confidence": None}
    path.write_text(json.dumps([sample | {"dialogue_id": None} for sample in samples]))
    assert cli("evaluate", labelled, "--predictions", path).refused(path, "order")
    path.write_text(json.dumps(samples[:2]))
    assert cli("evaluate", labelled, "--predictions", path).refused("2 predictions", "3 user turns")


def test_evaluate_prints_the_scores_and_writes_a_report(cli, labelled, tmp_path):
    out = cli("evaluate", labelled, "--details", "--report", tmp_path / "report.html").out
    assert all(
        words in out for words in ("66.7 (95%:", "Slot accuracy", "Slot F1", "Joint accuracy, train", "kept errors")
    )
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;york" in page and "<b>york" not in page and "http" not in page


def test_synonyms_show_in_the_signature(cli, labelled, tmp_path):
    (tmp_path / "table.json").write_text('{"label_maps": {"<b>york</b>": ["leicester"]}}')
    scores = cli("evaluate", labelled, "--synonyms", tmp_path / "table.json", "--json").json
    assert (scores["joint_goal_accuracy"], scores["signature"].split("|")[-1]) == (1, "match:trippy(table.json)")


def test_compare(cli, labelled):
    bundled, perfect = cli("compare", labelled, "bundled", labelled, "--json").json["runs"]
    assert (bundled["joint_goal_accuracy"], perfect["difference"]) == pytest.approx((2 / 3, 1 / 3))
    assert "cannot be told from noise" in cli("compare", labelled, "bundled", labelled).out


def test_bad_input_gets_one_line_and_loses_nothing(cli, labelled, tmp_path):
    before = labelled.read_text()
    assert cli("track", tmp_path / "missing.txt").refused("missing.txt", "no such file")
    assert cli("evaluate", labelled, "--split", "tset").refused("no split 'tset'")
    assert cli("evaluate", labelled, "--model", labelled).refused("saved tracker")
    assert cli("evaluate", labelled, "--save-predictions", labelled).refused("also reads")
    assert cli("evaluate", labelled, "--report", labelled / "report.html").refused("report.html")
    assert cli("evaluate", EXAMPLE, "--report", labelled).refused("'state' is missing")
    assert labelled.read_text() == before
    assert list(tmp_path.iterdir()) == [labelled]


def test_check(cli, labelled, tmp_path):
    (tmp_path / "dev.jsonl").write_text(labelled.read_text().splitlines()[0].replace("destination", "dest"))
    arguments = "check", labelled, tmp_path / "dev.jsonl", "--schema", "multiwoz"
    found = cli(*arguments, "--json").json
    assert found["splits"]["validation"]["dialogues"] == 1
    assert found["slots"]["train/destination"]["unaligned"] == 1
    assert found["outside_schema"] == {"train/dest": {"ely": 1}}
    assert found["in_two_splits"] == [{"data": "d0", "validation": "d0"}]
    assert "d0 (data) = d0 (validation)" in cli(*arguments).out
    assert cli("check", PIZZA, "--json").json["slots"]["pizza/size"]["kind"] == "categorical"


def test_init_keeps_what_is_there(cli, tmp_path):
    (tmp_path / "configs").mkdir()
    (tmp_path / "configs/msp.jsonnet").write_text("mine")
    (tmp_path / ".allennlp_plugins").write_text("other")
    assert "Kept your" in cli("init", tmp_path).out
    assert (tmp_path / "configs/msp.jsonnet").read_text() == "mine"
    assert (tmp_path / ".allennlp_plugins").read_text().split() == ["other", "convlab_msp.training"]
    assert all((tmp_path / name).exists() for name in ("pipelines/msp_rule.json", "examples/pizza/dev.jsonl"))


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "convlab_msp", "--help"], capture_output=True, text=True
    )
    assert "simulate" in done.stdout and "numpy" not in done.stderr
