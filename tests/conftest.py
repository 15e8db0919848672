import io
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from convlab_msp import Tracker
from convlab_msp.cli import main

ROOT = Path(__file__).parents[1]
PIZZA = ROOT / "examples" / "pizza"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of benchmark data: the one above `$CONVLAB_MSP_DATA`."""
    root = Path(os.environ.get("CONVLAB_MSP_DATA", "missing")).parent
    if not (root / "native").is_dir():
        pytest.skip("needs the benchmark data; set CONVLAB_MSP_DATA")
    return root


@pytest.fixture(scope="session")
def tracker():
    return Tracker.load()


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, *words):
        return self.status == 2 and self.err.count("\n") == 1 and all(str(word) in self.err for word in words)


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*arguments, stdin=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())), "utf-8"))
        return Result(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A real BERT with random weights, two narrow layers, and the pizza orders' words."""
    import re
    import string

    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    letters = string.ascii_lowercase + string.digits
    words = sorted(set(re.findall(r"[a-z]{2,}", (PIZZA / "train.jsonl").read_text().lower())))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters, *words]
    pieces += [f"##{letter}" for letter in letters]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast(folder / "vocab.txt").save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(pieces), initializer_range=0.1, **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_distilbert(tiny_encoder, tmp_path_factory):
    import torch
    from transformers import AutoTokenizer, DistilBertConfig, DistilBertModel

    folder = tmp_path_factory.mktemp("distilbert")
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"dim": 32, "n_layers": 1, "n_heads": 2, "hidden_dim": 64}
    DistilBertModel(DistilBertConfig(vocab_size=len(tokenizer), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_generator(tiny, tiny_distilbert):
    """The same as `tiny`, for the generator's configs."""
    shared = {name: value for name, value in tiny.items() if not name.startswith("model.")}
    return shared | {"model.encoder": str(tiny_distilbert), "model.settings.hidden_size": 64}


@pytest.fixture(scope="session")
def tiny(tiny_encoder):
    """Overrides that make any MSP config train for a few steps, on the pizza orders, with the tiny encoder."""
    return {
        "model.encoder": str(tiny_encoder),
        "model.local_layers": 1,
        "model.frozen_layers": 0,
        "train_data_path": str(PIZZA / "train.jsonl"),
        "validation_data_path": str(PIZZA / "dev.jsonl"),
        "vocabulary.schema": None,
        "dataset_reader.max_instances": 12,
        "validation_dataset_reader.max_instances": 3,
        "data_loader.batch_size": 4,
        "data_loader.extra_data_path": None,
        "trainer.num_epochs": 1,
    }


@pytest.fixture(scope="session")
def train(tmp_path_factory):
    """`allennlp train`, in this process. Gives the model and its folder."""
    import logging

    from allennlp.commands.train import train_model_from_file

    import convlab_msp.training  # noqa: F401

    def run(config, overrides, folder=None, **options):
        folder = folder or tmp_path_factory.mktemp("run")
        handlers, hook = logging.root.handlers[:], sys.excepthook
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(ROOT)
                patch.setenv("ALLENNLP_LOG_LEVEL", "ERROR")
                return train_model_from_file(ROOT / "configs" / config, folder, overrides, **options), folder
        finally:
            logging.root.handlers[:], sys.excepthook = handlers, hook

    return run
