"""Dialogues as AllenNLP instances: one whole dialogue each, so that a model can follow its own last state."""

import hashlib
import logging
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from allennlp.common.file_utils import CACHE_DIRECTORY
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import FlagField, MetadataField

from convlab_msp.corpora.reading import read_labelled
from convlab_msp.dialogue import Dialogue
from convlab_msp.training.errors import configuration_errors, end_in_one_line

logger = logging.getLogger(__name__)


@DatasetReader.register("dialogues")
class DialogueReader(DatasetReader):
    """Reads any supported format. A path may end in `:SPLIT`; otherwise data that has splits gives `split`."""

    def __init__(self, split: str = "train", max_instances: int | None = None, **kwargs: Any) -> None:
        # Every worker reads everything, and the loader deals out whole batches.
        super().__init__(manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs)
        self.split = split
        self._most = max_instances  # AllenNLP would divide it among the workers, and they would then disagree.
        end_in_one_line()

    def _read(self, file_path: Any) -> Iterator[Instance]:
        source, _, split = str(file_path).rpartition(":")
        if not source or not split.isalpha() or Path(file_path).exists():
            source, split = str(file_path), ""
        with configuration_errors():
            dialogues = read_labelled(source, split or None, self.split)
            yield from map(self.text_to_instance, islice(dialogues, self._most))

    def text_to_instance(self, dialogue: Dialogue) -> Instance:
        flags = {} if self.split == "train" else {"held_out": FlagField(True)}
        return Instance({"dialogues": MetadataField(dialogue), **flags})


@DatasetReader.register("simulated_dialogues")
class SimulatedReader(DialogueReader):
    """Its path is a pipeline. The dialogues come from `convlab-msp simulate --save-data`, once, and are then cached."""

    def __init__(self, dialogues: int, seed: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._options = ["--dialogues", str(dialogues), "--seed", str(seed)]

    def _read(self, file_path: Any) -> Iterator[Instance]:
        arguments = ["simulate", str(file_path), *self._options]
        pipeline = Path(file_path).read_text(encoding="utf-8-sig") if Path(file_path).is_file() else ""
        name = hashlib.sha256(repr((arguments, pipeline)).encode()).hexdigest()[:16]
        path = Path(CACHE_DIRECTORY, f"convlab-msp-simulated-{name}.jsonl")
        if not path.exists():
            logger.info("Running convlab-msp %s", " ".join(arguments))
            # Another process, because the simulator reseeds the global generators and patches ConvLab.
            subprocess.run([sys.executable, "-m", "convlab_msp", *arguments, "--save-data", path], check=True)
        return super()._read(path)


def dialogue_of(instance: Instance) -> Dialogue:
    return instance["dialogues"].metadata
