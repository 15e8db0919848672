import json
import runpy
import shutil
import subprocess
import sys

import pytest
import torch
from allennlp.commands import main as allennlp
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from allennlp.training import TrainerCallback

from convlab_msp import Tracker
from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.corpora.schema_inference import infer_schema
from convlab_msp.dialogue import Dialogue, Turn
from convlab_msp.quantization import weights_of
from convlab_msp.storage import GRAPH, read_saved
from convlab_msp.training.loader import DialogueLoader
from convlab_msp.training.reader import DialogueReader
from tests.conftest import PIZZA, ROOT

CONFIGS = sorted(str(path.relative_to(ROOT / "configs")) for path in (ROOT / "configs").rglob("*.jsonnet"))
DEV = list(read_dialogues(PIZZA / "dev.jsonl"))


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def states(tracker, dialogues):
    return [[turn.state for turn in tracker.track(dialogue)] for dialogue in dialogues]


@pytest.mark.parametrize("config", CONFIGS)
def test_every_config_trains_saves_loads_and_tracks_the_same(train, tiny, tiny_generator, config):
    model, folder = train(config, tiny_generator if config.startswith("comer") else tiny)
    assert metrics(folder)["training_loss"] > 0
    # Distributed training fails on a weight that the loss does not reach.
    assert all(weight.grad is not None for weight in model.parameters() if weight.requires_grad)
    assert states(Tracker.load(folder / "model.tar.gz"), DEV[:2]) == states(model.eval().tracker, DEV[:2])


def test_msp_jsonnet_has_the_papers_settings():
    config = Params.from_file(ROOT / "configs/msp.jsonnet").as_dict(quiet=True)
    model, trainer = config["model"], config["trainer"]
    assert (model["encoder"], model["heads"]) == ("google-bert/bert-base-uncased", "paper")
    assert model["settings"] == {"encoding": "history", "window": 512, "pool_size": 4}
    assert model["loss_weights"] == {"gate": 0.6, "mention": 0.2, "hit": 0.2}
    assert (trainer["optimizer"]["lr"], trainer["num_epochs"], trainer["learning_rate_scheduler"]["share"]) == (
        1e-5,
        20,
        0.1,
    )


@pytest.fixture(scope="module")
def quickstart(train):
    return train("quickstart.jsonnet", {})[1]


def test_quickstart_learns_its_own_domain(quickstart):
    assert metrics(quickstart)["best_validation_joint_goal_accuracy"] >= 0.8
    tracker = Tracker.load(quickstart / "model.tar.gz")
    assert {slot.domain for slot in tracker.schema.slots} == {"pizza", "order"}
    turn = tracker.session().update(user="Hello, one pizza please, a large one, and my name is Rosa.")
    assert turn.state == {"pizza": {"size": "large"}, "order": {"name": "Rosa"}}


def test_every_way_of_scoring_an_archive_agrees(quickstart, cli, tmp_path, monkeypatch):
    archive, dev = quickstart / "model.tar.gz", PIZZA / "dev.jsonl"
    monkeypatch.chdir(ROOT)
    for command, output in (("evaluate", "scores.json"), ("predict", "states.jsonl")):
        monkeypatch.setattr(
            sys, "argv", ["-", command, str(archive), str(dev), "--output-file", str(tmp_path / output)]
        )
        allennlp()
    assert cli("export", archive, tmp_path / "saved").status == 0
    assert cli("export", archive, tmp_path / "small", "--int8").status == 0
    best = metrics(quickstart)["best_validation_joint_goal_accuracy"]
    assert json.loads((tmp_path / "scores.json").read_text())["joint_goal_accuracy"] == best
    for source in (("--predictions", tmp_path / "states.jsonl"), ("--model", tmp_path / "saved")):
        assert cli("evaluate", dev, *source, "--json").json["joint_goal_accuracy"] == best
    small = cli("evaluate", dev, "--model", tmp_path / "small", "--json").json
    assert small["joint_goal_accuracy"] == pytest.approx(best, abs=0.03)
    assert (tmp_path / "small/network.onnx").stat().st_size < 30e6


def test_an_archive_needs_nothing_from_the_training_machine(train, tiny, tiny_encoder, tmp_path):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    model, folder = train("msp.jsonnet", tiny | {"model.encoder": str(encoder)})
    shutil.rmtree(encoder)
    loaded = load_archive(folder / "model.tar.gz").model.eval()
    assert states(loaded.tracker, DEV[:2]) == states(model.eval().tracker, DEV[:2])


def test_the_saved_schema_can_be_edited_and_passed_back(train, tiny, tmp_path):
    _, folder = train("own_domain.jsonnet", tiny)
    schema = json.loads((folder / "schema.json").read_text())
    del schema["order"]
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    model, _ = train("own_domain.jsonnet", tiny | {"vocabulary.schema": str(tmp_path / "schema.json")})
    assert model.tracker.schema.to_json() == schema


@TrainerCallback.register("power_cut")
class PowerCut(TrainerCallback):
    at = None

    def on_batch(self, trainer, inputs, outputs, metrics, epoch, batch_number, is_training, **kwargs):
        if is_training and (epoch, batch_number) == self.at:
            raise OSError("power cut")


def test_a_recovered_run_ends_with_the_same_weights(train, tiny, tmp_path, monkeypatch):
    overrides = tiny | {
        "model.dropout": 0.1,
        "trainer.num_epochs": 2,
        "trainer.callbacks": ["save_tracker", "power_cut"],
        "trainer.checkpointer.save_every_num_batches": 1,
    }
    _, whole = train("quickstart.jsonnet", overrides)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="power cut"):
        patch.setattr(PowerCut, "at", (1, 2))
        train("quickstart.jsonnet", overrides, tmp_path)
    train("quickstart.jsonnet", overrides, tmp_path, recover=True)
    torch.testing.assert_close(*(torch.load(folder / "model_state_e2_b0.th") for folder in (whole, tmp_path)))


def test_two_workers_validate_on_every_one_of_an_odd_number_of_dialogues(train, tiny):
    overrides = {
        "distributed": {"cuda_devices": [-1, -1]},
        "dataset_reader.max_instances": 11,
        "validation_dataset_reader.max_instances": 5,
        "validation_data_loader.batch_size": 1,
    }
    _, folder = train("quickstart.jsonnet", tiny | overrides)
    assert metrics(folder)["validation_turns"] == sum(len(dialogue.turns) for dialogue in DEV[:5])
    assert Tracker.load(folder / "model.tar.gz").schema.slots


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"trainer.cuda_device": 7, "train_data_path": "never/read.jsonl"}, "no such GPU"),
        ({"train_data_path": "missing.jsonl"}, "missing.jsonl: there is no such file"),
        ({"validation_data_path": f"{PIZZA}:test"}, "no split 'test'; it has train, validation"),
        ({"vocabulary.schema": "multiwoz"}, "set vocabulary.schema to null"),
    ],
)
def test_bad_input_is_named(train, tiny, overrides, message):
    with pytest.raises(ConfigurationError, match=message):
        train("quickstart.jsonnet", tiny | overrides)


def test_the_allennlp_command_ends_on_bad_input_in_one_line(tmp_path):
    command = [sys.executable, "-m", "allennlp", "train", "configs/own_domain.jsonnet", "-s", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == "error: train.jsonl: there is no such file or folder"
    assert "Traceback" not in done.stdout + done.stderr


def test_the_schema_is_inferred_from_the_labels():
    def trip(n):
        booked = {("inn", "name"): f"Inn {n}", ("inn", "guests"): str(n % 4), ("inn", "at"): f"{n:02}:30"}
        first = Turn("", f"Inn {n}, {n % 4} guests, at {n:02}:30, {'cheap' if n % 2 else 'dear'}", booked)
        price = {("inn", "price"): "cheap" if n % 2 else "dear"}
        return Dialogue(str(n), (first, Turn("", "a cab there", booked | price | {("cab", "to"): f"Inn {n}"})))

    schema = infer_schema(map(trip, range(20)))
    kinds = {"to": "text", "at": "time", "guests": "number", "name": "text", "price": "categorical"}
    assert {slot.name: slot.kind for slot in schema.slots} == kinds
    assert {slot.key: slot.inherits_from for slot in schema.slots if slot.inherits_from} == {
        ("cab", "to"): (("inn", "name"),)
    }


def test_a_slot_with_few_values_is_open_if_they_are_long_or_validation_has_new_ones():
    def asked(*films):
        return [Dialogue("", (Turn("", f"two for {film}", {("cinema", "film"): film}),)) for film in films * 9]

    def kind(*splits):
        return infer_schema(*splits)["cinema", "film"].kind

    assert kind(asked("Up", "Jaws"), asked("Up")) == "categorical"
    assert kind(asked("Up", "Jaws"), asked("Up", "Heat")) == "text"
    assert kind(asked("The Third Man", "Gone with the Wind")) == "text"


@pytest.mark.parametrize(("options", "tolerance"), [((), 0), (("--int8",), 0.02)])
def test_training_starts_from_a_saved_trackers_weights(train, tiny, cli, tmp_path, options, tolerance):
    first, folder = train("quickstart.jsonnet", tiny)
    assert cli("export", folder, tmp_path, *options).status == 0
    still = {"model.encoder": str(tmp_path), "trainer.optimizer.lr": 0, "trainer.optimizer.parameter_groups": None}
    second, _ = train("quickstart.jsonnet", tiny | still | {"pytorch_seed": 5})
    torch.testing.assert_close(second.state_dict(), first.state_dict(), atol=tolerance, rtol=0)


def test_narrowing_drops_the_inputs_that_add_least():
    refit = runpy.run_path(ROOT / "scripts/narrow_tracker.py")["refit"]
    torch.manual_seed(0)
    linear, given = torch.nn.Linear(32, 8).requires_grad_(False), torch.randn(500, 32)
    linear.weight[:, 8:24] *= 0.01
    before = linear(given)
    kept = refit(linear, given, before, groups=2, size=8)
    assert sorted(kept.tolist()) == [*range(8), *range(24, 32)]
    torch.testing.assert_close(linear(given[:, kept]), before, atol=0.02, rtol=0)


def test_a_narrowed_tracker_tracks_and_trains_on(train, tiny, tmp_path, monkeypatch):
    first, folder = train("quickstart.jsonnet", tiny)
    options = f"--data {PIZZA / 'train.jsonl'} --dialogues 10 --units 48 --heads 1".split()
    monkeypatch.setattr(sys, "argv", ["", str(folder / "model.tar.gz"), str(tmp_path), *options])
    with torch.enable_grad():
        runpy.run_path(ROOT / "scripts/narrow_tracker.py", run_name="__main__")
    still = {"model.encoder": str(tmp_path), "trainer.optimizer.lr": 0, "trainer.optimizer.parameter_groups": None}
    second, _ = train("quickstart.jsonnet", tiny | still)
    layer = second.network.encoder.layers[1]
    assert (layer.join.weight.shape, layer.narrow.weight.shape) == ((32, 16), (32, 48))
    # The head that is left keeps its own slope.
    head = [
        weights.equal(layer.project.weight[:16]) for weights in first.network.encoder.layers[1].project.weight.split(16)
    ]
    assert second.network.encoder.slopes[1] == first.network.encoder.slopes[1, head.index(True)]
    assert states(Tracker.load(tmp_path), DEV[:2]) == states(second.eval().tracker, DEV[:2])


def test_epochs_take_their_portions_in_turn_until_every_dialogue_is_seen():
    train, dev = str(PIZZA / "train.jsonl"), str(PIZZA / "dev.jsonl")
    loader = DialogueLoader(
        DialogueReader(max_instances=12), train, per_epoch=4, extra_data_path=dev, extra_per_epoch=2
    )
    epochs = [[dialogue.id for batch in loader for dialogue in batch["dialogues"]] for _ in range(3)]
    assert [epoch[4:] for epoch in epochs] == [["dev-0", "dev-1"], ["dev-2", "dev-3"], ["dev-4", "dev-5"]]
    seen, first = [name for epoch in epochs for name in epoch[:4]], [f"train-{number}" for number in range(12)]
    assert sorted(seen) == sorted(first) and seen != first


def test_averaging_mixes_a_trackers_weights_with_those_that_it_started_from(train, tiny, tmp_path, monkeypatch):
    first, start = train("quickstart.jsonnet", tiny)
    last, folder = train("quickstart.jsonnet", tiny | {"model.encoder": str(start)})
    options = ["--share", "0.25", "--data", str(PIZZA / "dev.jsonl")]
    monkeypatch.setattr(sys, "argv", ["", str(folder / "model.tar.gz"), str(start), str(tmp_path), *options])
    runpy.run_path(ROOT / "scripts/average_trackers.py", run_name="__main__")
    old, new = (model.network.heads.slot.detach() for model in (first, last))
    mean = weights_of(read_saved(tmp_path).file(GRAPH))["heads.slot"]
    assert not old.equal(new)
    torch.testing.assert_close(torch.tensor(mean), 0.25 * old + 0.75 * new)
