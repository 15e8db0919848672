"""MSP as an AllenNLP model."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from convlab_msp.dialogue import Dialogue
from convlab_msp.msp.model import MSP
from convlab_msp.msp.network.act_head import ActHead
from convlab_msp.msp.network.attentive_heads import AttentiveHeads
from convlab_msp.msp.network.encoder import Encoder, head_size
from convlab_msp.msp.network.export import export_graph
from convlab_msp.msp.network.loss import LossWeights
from convlab_msp.msp.network.network import TorchNetwork
from convlab_msp.msp.network.paper_heads import PaperHeads
from convlab_msp.msp.network.teacher import Recipe, Teacher
from convlab_msp.msp.saved import as_saved
from convlab_msp.msp.segments import Segmenter
from convlab_msp.msp.settings import Settings
from convlab_msp.storage import Saved
from convlab_msp.tracker import Tracker
from convlab_msp.training.errors import configuration_errors
from convlab_msp.training.starting_points import starting_point
from convlab_msp.training.tracker_model import TrackerModel
from convlab_msp.training.vocabulary import inventory_of

HEADS = {"paper": PaperHeads, "attentive": AttentiveHeads}
_ENCODER_SHAPE = (
    "vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size",
    "max_position_embeddings", "type_vocab_size", "layer_norm_eps",
)  # fmt: skip


@dataclass(frozen=True)
class SettingsParams(Settings, FromParams): ...


@dataclass(frozen=True)
class RecipeParams(Recipe, FromParams): ...


@dataclass(frozen=True)
class LossWeightsParams(LossWeights, FromParams): ...


@Model.register("msp")
class MSPModel(TrackerModel):
    """`encoder` is a BERT model's name or folder, a saved tracker whose weights to start from, or "bundled".

    The defaults are the paper's; `docs/training.md` has the rest.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: str,
        heads: str = "paper",
        local_layers: int = 0,
        frozen_layers: int = 0,
        dropout: float = 0.1,
        settings: SettingsParams = SettingsParams(),
        recipe: RecipeParams = RecipeParams(),
        loss_weights: LossWeightsParams = LossWeightsParams(),
        serialization_dir: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab=vocab, serialization_dir=serialization_dir, **kwargs)
        inventory = inventory_of(vocab)
        if heads not in HEADS:
            raise ConfigurationError(f"model.heads is {heads!r}; use one of {', '.join(HEADS)}")
        with configuration_errors():
            start = starting_point(str(self.archived or encoder))
        config, tokenizer = start.config, start.tokenizer
        if settings.window > config.max_position_embeddings and not settings.turn_causal:
            raise ConfigurationError(
                f"{encoder} reads at most {config.max_position_embeddings} tokens; lower the window"
            )
        self.encoder_shape = {name: getattr(config, name) for name in _ENCODER_SHAPE} | {"head_size": head_size(config)}
        names = [Segmenter(tokenizer, settings).pieces(" ".join(slot.key)) for slot in inventory.schema.slots]
        self.network = TorchNetwork(
            Encoder(config, settings.turn_causal, local_layers, dropout),
            HEADS[heads](inventory.schema, settings, config.hidden_size),
            ActHead(inventory.acts, config.hidden_size),
            np.array([name + [-1] * (max(map(len, names)) - len(name)) for name in names]),
        )
        if not self.archived:
            start.copy_to(self.network, inventory)
        self.network.encoder.freeze(frozen_layers)
        self.msp = MSP(inventory, settings, tokenizer, self.network)
        self.tracker = Tracker(self.msp)
        self.teacher = Teacher(self.msp, self.network, recipe, loss_weights)

    def loss(self, dialogues: Sequence[Dialogue], rng: random.Random) -> torch.Tensor:
        loss = self.teacher.loss(dialogues, rng)
        return self.no_loss() if loss is None else loss

    def saved(self) -> Saved:
        return as_saved(self.msp, export_graph(self.msp, self.network), encoder=self.encoder_shape)
