"""Training turn-causally, against encoding the history again at every turn with the same encoder and heads."""

import cProfile
import pstats
import tempfile

from allennlp.commands.train import TrainModel
from allennlp.common import Params

import convlab_msp.training  # noqa: F401
from benchmarks.measuring import ROOT, report, seconds

DIALOGUES = 32
_PREPARATION = {
    ("rows.py", "rows_of"),
    ("rows.py", "stacked"),
    ("pool.py", "build"),
    ("targets.py", "targets"),
    ("alignment.py", "mentions"),
    ("loader.py", "__iter__"),
}


def run() -> None:
    (causal, share), (history, _) = _epoch("turn_causal", batch_size=4), _epoch("history", batch_size=1)
    report(f"An epoch of {DIALOGUES} dialogues, history at every turn", f"{history:.1f} s")
    report("The same, turn-causal", f"{causal:.1f} s, {history / causal:.1f} times faster")
    report("Data preparation", f"{share:.1%} of the turn-causal epoch")


def _epoch(encoding: str, batch_size: int) -> tuple[float, float]:
    """Seconds, and the share of them that goes to preparing data. Both sizes give about 1,000 tokens a batch."""
    overrides = {
        "model.settings.encoding": encoding,
        "dataset_reader.max_instances": DIALOGUES,
        "data_loader.batch_size": batch_size,
        "validation_data_path": None,
        "trainer.cuda_device": -1,
    }
    params = Params.from_file(ROOT / "configs/strategies/msp.jsonnet", overrides)
    params.pop("include_in_archive")
    with tempfile.TemporaryDirectory() as folder:
        for seed in ("random_seed", "numpy_seed", "pytorch_seed"):
            params.pop(seed)
        trainer = TrainModel.from_params(params, serialization_dir=folder, local_rank=0).trainer

    def epoch() -> None:
        for batch in trainer.data_loader:
            trainer.optimizer.zero_grad()
            trainer.model.train()(**batch)["loss"].backward()
            trainer.rescale_gradients()
            trainer.optimizer.step()

    profile = cProfile.Profile()
    time = seconds(profile.runcall, epoch)
    calls = pstats.Stats(profile).stats.items()
    return time, sum(row[3] for (file, _, name), row in calls if (file.rpartition("/")[2], name) in _PREPARATION) / time
