"""What every trainable tracker has in common: it validates as it will be used, and can be saved."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.models import Model
from allennlp.nn.util import dist_reduce_sum

from convlab_msp.dialogue import Dialogue, flatten
from convlab_msp.scoring.judging import wrong_slots
from convlab_msp.storage import ARCHIVE_FOLDER, Saved
from convlab_msp.tracker import Tracker


class TrackerModel(Model):
    """A subclass sets `tracker`, and implements `loss` and `saved`."""

    default_predictor = "dialogue_states"
    tracker: Tracker

    def __init__(self, bfloat16: bool | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._bfloat16 = bfloat16
        self._right = self._turns = 0

    @property
    def archived(self) -> Path | None:
        """The saved tracker, if this model comes from an archive. It has all that is needed to load offline."""
        folder = Path(self.serialization_dir or "", ARCHIVE_FOLDER)
        return folder if self.serialization_dir and folder.is_dir() else None

    def no_loss(self) -> torch.Tensor:
        """For a batch with nothing to learn. Distributed training needs a gradient for every weight even then."""
        return torch.stack([weight.sum() * 0 for weight in self.parameters() if weight.requires_grad]).sum()

    def loss(self, dialogues: Sequence[Dialogue], rng: random.Random) -> torch.Tensor:
        raise NotImplementedError

    def saved(self) -> Saved:
        raise NotImplementedError

    def forward(self, dialogues: Sequence[Dialogue], seed: int | None = None) -> dict[str, Any]:
        if self.training:
            if seed is not None:
                torch.manual_seed(seed)
            device = next(self.parameters()).device
            # AllenNLP's `use_amp` works on GPUs only.
            with torch.autocast(
                device.type, torch.bfloat16, _prefers_bfloat16(device) if self._bfloat16 is None else self._bfloat16
            ):
                return {"loss": self.loss(dialogues, random.Random(random.random() if seed is None else seed))}
        tracked = [self.tracker.track(dialogue) for dialogue in dialogues]
        for dialogue, turns in zip(dialogues, tracked, strict=True):
            for labelled, turn in zip(dialogue.turns, turns, strict=True):
                if labelled.state is not None:
                    self._turns += 1
                    self._right += not wrong_slots(labelled.state, flatten(turn.state))
        return {"states": [[turn.state for turn in turns] for turns in tracked]}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training:
            return {}
        right, turns = self._right, self._turns
        if reset:
            # Workers meet only here, at the end, so none waits for another in the middle of an epoch.
            right, turns = dist_reduce_sum(right), dist_reduce_sum(turns)
            self._right = self._turns = 0
        return {"joint_goal_accuracy": right / max(turns, 1), "turns": turns}


def _prefers_bfloat16(device: torch.device) -> bool:
    """Without instructions for it, bfloat16 is emulated and far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())
