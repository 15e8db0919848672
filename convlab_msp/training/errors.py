"""Bad input under the `allennlp` command."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType

import torch
from allennlp.common.checks import ConfigurationError

from convlab_msp.errors import InputError


@contextmanager
def configuration_errors() -> Iterator[None]:
    """Reports bad input in the way that AllenNLP's users and its `from_params` expect."""
    try:
        yield
    except InputError as error:
        raise ConfigurationError(str(error)) from None


def check_device_early(serialization_dir: str) -> None:
    """AllenNLP looks for the configured GPU only after it has read the data and built the model."""
    config = Path(serialization_dir, "config.json")
    device = json.loads(config.read_text()).get("trainer", {}).get("cuda_device") if config.exists() else None
    if isinstance(device, int) and device >= torch.cuda.device_count():
        raise ConfigurationError(f"trainer.cuda_device is {device}, but there is no such GPU; leave it out, or set -1")


def end_in_one_line() -> None:
    """Makes the `allennlp` command end on bad input with one line and status 2, in place of a traceback.

    AllenNLP sets its own exception hook when training starts, so this is called again after that.
    """
    program = Path(sys.argv[0])
    usual = sys.excepthook
    if "allennlp" not in (program.stem, program.parent.name) or usual.__module__ == __name__:
        return

    def hook(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if not isinstance(error, ConfigurationError | InputError):
            return usual(kind, error, traceback)
        print(f"error: {str(error).strip().splitlines()[0]}", file=sys.stderr)
        raise SystemExit(2)

    sys.excepthook = hook


end_in_one_line()
