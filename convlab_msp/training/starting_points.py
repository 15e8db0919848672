"""Where MSP's first weights come from: a pretrained BERT model, or a saved tracker."""

from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from convlab_msp.errors import InputError, at
from convlab_msp.inventory import Inventory
from convlab_msp.msp.network.network import TorchNetwork
from convlab_msp.quantization import weights_of
from convlab_msp.resources import BUNDLED_TRACKER
from convlab_msp.storage import ARCHIVE_FOLDER, DESCRIPTION, GRAPH, TOKENIZER, read_saved
from convlab_msp.training.pretrained import plain_tokenizer, pretrained_config

_OF_THE_SCHEMA = ("heads.slot", "heads.choices")
_OF_THE_ACTS = ("act_head.score.weight", "act_head.score.bias", "act_head.own.weight", "act_head.own.bias")


class PretrainedEncoder:
    def __init__(self, name: str) -> None:
        self._name = name
        self.config = pretrained_config(name, "bert")
        if self.config.hidden_act != "gelu":
            raise InputError(f"the encoder {name!r} has {self.config.hidden_act} activations, and MSP needs gelu")
        self.tokenizer = plain_tokenizer(name)

    def copy_to(self, network: TorchNetwork, inventory: Inventory) -> None:
        network.encoder.copy_weights(BertModel.from_pretrained(self._name))


class TrainedTracker:
    def __init__(self, path: Path) -> None:
        self._saved = read_saved(path)
        with at(path):
            if self._saved.description.get("kind") != "msp":
                raise InputError("MSP can start only from another MSP tracker")
            self.config = BertConfig(**self._saved.description["encoder"])
            self.tokenizer = Tokenizer.from_str(self._saved.file(TOKENIZER).decode())

    def copy_to(self, network: TorchNetwork, inventory: Inventory) -> None:
        """Copies every weight that means the same in both. Those of particular slots and acts may not."""
        theirs = Inventory.from_json(self._saved.description)
        unlike = _OF_THE_SCHEMA * (theirs.schema != inventory.schema) + _OF_THE_ACTS * (theirs.acts != inventory.acts)
        weights = weights_of(self._saved.file(GRAPH))
        for name, ours in network.named_parameters():
            if name in weights and name not in unlike and weights[name].shape == ours.shape:
                ours.data.copy_(torch.tensor(weights[name]))


def starting_point(name: str) -> PretrainedEncoder | TrainedTracker:
    path = BUNDLED_TRACKER if name == "bundled" else Path(name)
    saved = path.is_file() or (path / DESCRIPTION).exists() or (path / ARCHIVE_FOLDER).is_dir()
    return TrainedTracker(path) if saved else PretrainedEncoder(name)
