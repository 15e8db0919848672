"""Training ends by writing a saved tracker, which `include_in_archive` then puts into `model.tar.gz`."""

import json
from pathlib import Path
from typing import Any

from allennlp.nn.util import read_state_dict
from allennlp.training import GradientDescentTrainer, TrainerCallback

from convlab_msp.storage import ARCHIVE_FOLDER, write_saved
from convlab_msp.training.calibrating import fitted_calibration
from convlab_msp.training.reader import dialogue_of


@TrainerCallback.register("save_tracker")
class SaveTracker(TrainerCallback):
    """Saves the best epoch's tracker, calibrated on the validation data, also after an interruption. It saves the
    schema too, as a file to edit and pass back."""

    def on_start(self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if is_primary:
            schema = json.dumps(trainer.model.tracker.schema.to_json(), indent=2, ensure_ascii=False)
            Path(self.serialization_dir, "schema.json").write_text(schema + "\n", encoding="utf-8")

    def on_end(self, trainer: GradientDescentTrainer, *_: Any, is_primary: bool = True, **kwargs: Any) -> None:
        best = Path(self.serialization_dir, "best.th")
        if is_primary and best.exists():
            trainer.model.load_state_dict(read_state_dict(best))
            validation = trainer._validation_data_loader
            dialogues = map(dialogue_of, validation.iter_instances() if validation else ())
            calibration = fitted_calibration(trainer.model.eval().tracker, dialogues)
            saved = trainer.model.saved().describing(calibration=calibration.to_json())
            write_saved(saved, Path(self.serialization_dir, ARCHIVE_FOLDER))
