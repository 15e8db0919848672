import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import convlab
import pytest

from convlab_msp.corpora.reading import read_labelled
from convlab_msp.dialogue import Act
from convlab_msp.dst import MSPTracker
from convlab_msp.simulation import act_names, prepare
from convlab_msp.simulation.conversation import Conversation, Exchange
from convlab_msp.simulation.labelling import meant_states
from convlab_msp.simulation.policy import BridgedRulePolicy
from convlab_msp.simulation.world import database_spelling
from tests.conftest import ROOT

PIPELINES = ROOT / "pipelines"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def edited(tmp_path, old, new, name="msp_rule"):
    (tmp_path / "edited.json").write_text((PIPELINES / f"{name}.json").read_text().replace(old, new))
    return tmp_path / "edited.json"


def test_act_names_behave_as_convlabs_do(data):
    recorded = json.loads((data / "convlab_act_names.json").read_text())
    assert act_names.reverse_da_slot_name_map == recorded["reverse_da_slot_name_map"]
    for case in recorded["reverse_da"]:
        assert act_names.reverse_da({"categorical": [Act(*case["act"])._asdict()]}) == case["result"]
    for case in recorded["normalize_domain_slot_value"]:
        if case["result"] == "raises":
            with pytest.raises(KeyError):
                act_names.normalize_domain_slot_value(*case["arguments"])
        else:
            assert list(act_names.normalize_domain_slot_value(*case["arguments"])) == case["result"]


def test_msp_from_text_nearly_matches_gold_acts_on_the_same_goals(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = {
        name: cli("simulate", f"pipelines/{name}.json", "--dialogues", 100, "--transcripts", name, "--json").json
        for name in ("msp_rule", "oracle_rule")
    }
    assert results["msp_rule"]["success_rate"] >= max(0.93, results["oracle_rule"]["success_rate"] - 0.03)
    assert results["msp_rule"]["errors"] == results["oracle_rule"]["errors"] == 0
    ours, oracle = (lines(tmp_path / name) for name in results)
    assert [each["goal"] for each in ours] == [each["goal"] for each in oracle]
    assert all(turn["user"] and "state" in turn for each in ours for turn in each["exchanges"])
    assert {path.name for path in tmp_path.iterdir()} == set(results)


@pytest.mark.parametrize("name", ["nlu_msp_rule", "nlu_ruledst_rule"])
def test_pipelines_with_an_nlu(cli, name):
    assert cli("simulate", name, "--dialogues", 15, "--json").json["success_rate"] >= 0.8


def test_a_seed_gives_the_same_dialogues_and_saved_data_is_trainable(cli, tmp_path):
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        out = cli("simulate", "oracle_rule", "--dialogues", 5, "--seed", seed, "--save-data", tmp_path / name).out
    assert "Success (strict)" in out and "Inform F1" in out
    assert lines(tmp_path / "a") == lines(tmp_path / "b") != lines(tmp_path / "c")
    assert all(turn.user and turn.acts for dialogue in read_labelled(tmp_path / "a") for turn in dialogue.turns)


def test_text_noise_reaches_the_users_words(cli, tmp_path):
    for noise in (0, 0.5):
        cli("simulate", "msp_rule", "--dialogues", 1, "--text-noise", noise, "--transcripts", tmp_path / str(noise))
    clean, noisy = (lines(tmp_path / name)[0]["exchanges"][0] for name in ("0", "0.5"))
    assert clean["user_acts"] == noisy["user_acts"] and clean["user"] != noisy["user"]


def test_saved_labels_look_up_what_the_user_refers_to():
    said = [
        ("hotel", "area", "north"),
        ("attraction", "area", "east"),
        ("restaurant", "area", "same area as the hotel"),
    ]
    exchanges = [Exchange("", (Act("inform", *act),), (), {}, "", ()) for act in said]
    assert list(meant_states(Conversation("", {}, exchanges)))[-1]["restaurant", "area"] == "north"


def test_the_bridge_books_under_the_databases_spelling():
    state = MSPTracker().state
    state["belief_state"]["restaurant"] |= {"name": "pizza hut fenditton", "book people": "2"}
    state["user_action"] = [["inform", "restaurant", "book people", "2"]]
    book, (intent, domain, slot, reference) = BridgedRulePolicy().predict(state)
    assert (book, intent, domain, slot) == (["book", "restaurant", "", ""], "inform", "restaurant", "ref")
    assert BridgedRulePolicy().bot.db.dbs["restaurant"][int(reference)]["name"] == "pizza hut fen ditton"


@pytest.mark.parametrize(
    ("domain", "said", "written"),
    [
        ("restaurant", "", ""),
        ("restaurant", "ask", "ask restaurant"),
        ("restaurant", "zen", "zen"),
        ("hotel", "el shaddia guesthouse", "el shaddai"),
    ],
)
def test_database_spelling(domain, said, written):
    assert database_spelling(domain, "name", said) == written


def test_convlabs_own_loaders_take_the_pipelines_and_its_package_stays_untouched():
    prepare()
    from convlab.util.custom_util import env_config, get_config

    _, session = env_config(get_config(str(PIPELINES / "msp_rule.json"), []), BridgedRulePolicy())
    reply, said, _, _ = session.next_turn([])
    assert isinstance(said, str) and isinstance(reply, list)
    assert not Path(convlab.DATA_ROOT).exists()


def test_a_checkout_with_its_own_data_is_left_alone(data, tmp_path):
    shutil.copytree(Path(convlab.__file__).parent, tmp_path / "convlab", copy_function=os.symlink)
    (tmp_path / "data/unified_datasets/multiwoz21").mkdir(parents=True)
    (tmp_path / "data/multiwoz").symlink_to(data / "convlab/multiwoz")
    own = "from convlab_msp.simulation.act_names import *\nreverse_da = lambda acts: 'own'"
    (tmp_path / "data/unified_datasets/multiwoz21/preprocess.py").write_text(own)
    code = (
        "from convlab_msp.simulation import prepare; prepare()\n"
        "from convlab.policy.rule.multiwoz import policy_agenda_multiwoz as agenda\n"
        "print(agenda.reverse_da({}), agenda.GoalGenerator().goal_model_path)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == f"own {tmp_path}/data/multiwoz/goal/new_goal_model.pkl"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("dst.MSPTracker", "dst.MSPTraker", "convlab_msp.dst.MSPTraker"),
        ('"text_noise"', '"txt_noise"', "'txt_noise'; did you mean 'text_noise'"),
        ('"policy_sys"', '"policy"', "'policy_sys' is missing"),
        ('"sys_semantic_to_usr": true', '"sys_semantic_to_usr": false', "nlu_usr"),
    ],
)
def test_a_mistake_in_a_pipeline_is_named(cli, tmp_path, old, new, named):
    assert cli("simulate", edited(tmp_path, old, new)).refused("edited.json", named)


class Brittle(BridgedRulePolicy):
    def predict(self, state):
        if state["user_action"][0][1] == "train":
            raise RuntimeError("no trains")
        return super().predict(state)


def test_a_dialogue_that_raises_counts_as_failed(cli, tmp_path):
    path = edited(tmp_path, "convlab_msp.simulation.policy.BridgedRulePolicy", f"{__name__}.Brittle", "oracle_rule")
    result = cli("simulate", path, "--dialogues", 12, "--json").json
    assert result["dialogues"] == 12
    assert len(result["failures"]["error: RuntimeError: no trains"]) == result["errors"] > 0
    assert result["success_rate"] <= 1 - result["errors"] / 12
    assert result["domains"]["train"] == 0


def test_chat(cli):
    out = cli("chat", stdin="I want a cheap Indian restaurant\nWhat is their phone number?\n/state\n").out.splitlines()
    assert "01223" in out[1] and "restaurant/food = indian" in out[2]
    assert cli("chat", "oracle_rule").refused("talks in acts")


def test_ppo_learns_by_imitation_and_runs_convlabs_own_update(cli, tmp_path):
    path = edited(
        tmp_path, 'ImitatingPPO",\n      "ini_params": {', 'ImitatingPPO", "ini_params": {"dialogues": 300', "msp_ppo"
    )
    options = ["--pipeline", path, "--epochs", "1", "--dialogues", "6", "--processes", "1", "--out", tmp_path]
    subprocess.run([sys.executable, ROOT / "examples/train_ppo.py", *options], check=True, timeout=600)
    path.write_text(path.read_text().replace('"dialogues": 300', f'"load_path": "{tmp_path}/last"'))
    result = cli("simulate", path, "--dialogues", 20, "--json").json
    assert result["errors"] == 0 and result["complete_rate"] >= 0.5
    assert not Path(convlab.__file__).with_name("policy").joinpath("vector/action_dicts").exists()
