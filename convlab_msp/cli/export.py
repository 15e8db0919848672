"""`convlab-msp export`."""

from argparse import Namespace

from convlab_msp.cli.terminal import printable
from convlab_msp.errors import InputError, at
from convlab_msp.storage import GRAPH, Saved, read_saved, write_saved
from convlab_msp.tracker import Tracker


def run(arguments: Namespace) -> None:
    saved = read_saved(arguments.archive)
    with at(arguments.archive):
        # Only a tracker that loads may replace one that did.
        Tracker.from_saved(saved)
        if arguments.int8:
            if GRAPH not in saved.files:
                raise InputError("only a tracker that runs on ONNX Runtime can be quantised; leave out --int8")
            from convlab_msp.quantization import quantized

            saved = Saved(saved.description, saved.files | {GRAPH: quantized(saved.file(GRAPH))})
            Tracker.from_saved(saved)
    write_saved(saved, arguments.folder)
    print(printable(f"Saved {arguments.folder} ({sum(map(len, saved.files.values())) / 1e6:.1f} MB)"))
