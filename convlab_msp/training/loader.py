"""Batches of whole dialogues, of about equal length and cost."""

import random
from collections.abc import Iterator
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, DatasetReader, Instance, Vocabulary
from allennlp.data.fields import FlagField

from convlab_msp.dialogue import Dialogue
from convlab_msp.training.augmentation import Augmentation
from convlab_msp.training.errors import check_device_early
from convlab_msp.training.reader import dialogue_of
from convlab_msp.training.vocabulary import inventory_of

_CHARACTERS_A_TOKEN = 4.1


@DataLoader.register("dialogues")
class DialogueLoader(DataLoader):
    """A batch holds `batch_size` dialogues, or else about `batch_tokens` tokens.

    Each epoch and batch has a seed of its own, so that a recovered run ends as an unbroken one does. Every worker gets
    the same number of batches, so that distributed validation drops none. Each epoch takes the next `per_epoch`
    dialogues, and adds the next `extra_per_epoch` of the extra data, which teaches the network and the list of acts,
    but not the schema or the spellings.
    """

    def __init__(
        self,
        reader: DatasetReader,
        data_path: str,
        batch_tokens: int = 1100,
        batch_size: int | None = None,
        shuffle: bool = False,
        augmentation: Augmentation = Augmentation(),
        per_epoch: int | None = None,
        extra_reader: Optional[DatasetReader] = None,  # noqa: UP045  AllenNLP cannot build from `X | None`.
        extra_data_path: str | None = None,
        extra_per_epoch: int | None = None,
        serialization_dir: str | None = None,
    ) -> None:
        if serialization_dir:
            check_device_early(serialization_dir)
        self._instances = list(reader.read(data_path))
        self._extra = list((extra_reader or reader).read(extra_data_path)) if extra_data_path else []
        self._per_epoch, self._extra_per_epoch = per_epoch, extra_per_epoch
        for instance in self._extra:
            instance.add_field("extra", FlagField(True))
        self._batch_tokens, self._batch_size, self._shuffle = batch_tokens, batch_size, shuffle
        self._augmentation = None if augmentation == Augmentation() else augmentation
        self._seed = torch.initial_seed()
        if per_epoch:
            random.Random(self._seed).shuffle(self._instances)  # Corpora are often sorted by domain.
        self._epochs_begun = 0
        self._worker, self._workers = 0, 1
        if is_distributed():
            self._worker, self._workers = torch.distributed.get_rank(), torch.distributed.get_world_size()
        self._length: int | None = None

    def iter_instances(self) -> Iterator[Instance]:
        return iter(self._instances + self._extra)

    def index_with(self, vocab: Vocabulary) -> None:
        if self._augmentation:
            self._augmentation.prepare(inventory_of(vocab).schema, list(map(dialogue_of, self._instances)))

    def set_target_device(self, device: torch.device) -> None:
        """The model makes the tensors, on its own device."""

    def __len__(self) -> int:
        if self._length is None:
            cost = sum(map(self._cost, self._dialogues(0, random.Random(self._seed))))
            self._length = max(1, int(np.ceil(cost / (self._batch_size or self._batch_tokens) / self._workers)))
        return self._length

    def __iter__(self) -> Iterator[dict[str, Any]]:
        rng = random.Random(f"{self._seed}/{self._epochs_begun}")
        dialogues = self._dialogues(self._epochs_begun, rng)
        self._epochs_begun += 1
        if self._shuffle:
            dialogues.sort(key=lambda dialogue: _tokens(dialogue) * rng.uniform(0.98, 1.02))
        costs = np.array([self._cost(dialogue) for dialogue in dialogues])
        batches: list[dict[str, Any]] = [
            {"dialogues": [], "seed": rng.getrandbits(31)} for _ in range(len(self) * self._workers)
        ]
        for dialogue, middle in zip(dialogues, (costs.cumsum() - costs / 2) / costs.sum(), strict=True):
            batches[int(middle * len(batches))]["dialogues"].append(dialogue)
        if self._shuffle:
            rng.shuffle(batches)
        return iter(batches[self._worker :: self._workers])

    def _dialogues(self, epoch: int, rng: random.Random) -> list[Dialogue]:
        dialogues = _portion(self._instances, self._per_epoch, epoch)
        if self._augmentation:
            dialogues = [varied for dialogue in dialogues for varied in self._augmentation(dialogue, rng)]
        return dialogues + _portion(self._extra, self._extra_per_epoch, epoch)

    def _cost(self, dialogue: Dialogue) -> float:
        return 1 if self._batch_size else _tokens(dialogue)


def _portion(instances: list[Instance], size: int | None, epoch: int) -> list[Dialogue]:
    size = min(size or len(instances), len(instances))
    return [dialogue_of(instances[(epoch * size + n) % len(instances)]) for n in range(size)]


def _tokens(dialogue: Dialogue) -> float:
    return 1 + sum(3 + (len(turn.system) + len(turn.user)) / _CHARACTERS_A_TOKEN for turn in dialogue.turns)
