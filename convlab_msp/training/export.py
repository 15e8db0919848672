"""Training ends by writing a saved tracker, which `include_in_archive` then puts into `model.tar.gz`."""

import json
from pathlib import Path
from typing import Any

from allennlp.nn.util import read_state_dict
from allennlp.training import GradientDescentTrainer, TrainerCallback

from convlab_msp.storage import ARCHIVE_FOLDER, write_saved


@TrainerCallback.register("save_tracker")
class SaveTracker(TrainerCallback):
    """Saves the best epoch's tracker, also after an interruption, and the schema as a file to edit and pass back."""

    def on_start(self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if is_primary:
            schema = json.dumps(trainer.model.tracker.schema.to_json(), indent=2, ensure_ascii=False)
            Path(self.serialization_dir, "schema.json").write_text(schema + "\n", encoding="utf-8")

    def on_end(self, trainer: GradientDescentTrainer, *_: Any, is_primary: bool = True, **kwargs: Any) -> None:
        best = Path(self.serialization_dir, "best.th")
        if is_primary and best.exists():
            trainer.model.load_state_dict(read_state_dict(best))
            write_saved(trainer.model.saved(), Path(self.serialization_dir, ARCHIVE_FOLDER))
