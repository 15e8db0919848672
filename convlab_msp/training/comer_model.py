"""The hierarchical generator as an AllenNLP model."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from allennlp.models import Model
from transformers import DistilBertModel

from convlab_msp.comer import levels
from convlab_msp.comer.frozen import FrozenEncoder
from convlab_msp.comer.model import Comer
from convlab_msp.comer.network import Generator, Heard, Settings
from convlab_msp.comer.saved import as_saved, load
from convlab_msp.comer.symbols import Symbols
from convlab_msp.dialogue import Dialogue, State
from convlab_msp.storage import Saved, read_saved
from convlab_msp.tracker import Tracker
from convlab_msp.training.errors import configuration_errors
from convlab_msp.training.pretrained import plain_tokenizer, pretrained_config
from convlab_msp.training.tracker_model import TrackerModel
from convlab_msp.training.vocabulary import inventory_of


@dataclass(frozen=True)
class SettingsParams(Settings, FromParams): ...


@Model.register("comer")
class ComerModel(TrackerModel):
    """`encoder` is a DistilBERT model's name or folder, and `encoder_layers` how many of its layers are used."""

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: str = "distilbert/distilbert-base-uncased",
        encoder_layers: int | None = None,
        settings: SettingsParams = SettingsParams(),
        serialization_dir: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab=vocab, serialization_dir=serialization_dir, **kwargs)
        inventory = inventory_of(vocab)
        with configuration_errors():
            if self.archived:
                self.network = load(read_saved(self.archived), 1).network
            else:
                config = pretrained_config(encoder, "distilbert")
                config.n_layers = min(config.n_layers, encoder_layers or config.n_layers)
                bert = DistilBertModel.from_pretrained(encoder, config=config)
                tokenizer = plain_tokenizer(encoder)
                self.network = Generator(FrozenEncoder(bert, tokenizer), Symbols(inventory, tokenizer), settings)
                self.network.fill_table()
        self.network.frozen.kept = {}
        self.comer = Comer(inventory, self.network)
        self.tracker = Tracker(self.comer)

    def loss(self, dialogues: Sequence[Dialogue], rng: random.Random) -> torch.Tensor:
        turns, states = [], []
        for dialogue in dialogues:
            last: State = {}
            for turn in dialogue.turns:
                if turn.state is not None:
                    turns.append(Heard(turn.system, turn.user, last))
                    states.append(last := turn.state)
        return levels.loss(self.network, turns, states) if turns else self.no_loss()

    def saved(self) -> Saved:
        return as_saved(self.comer)
