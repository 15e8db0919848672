"""Averages a trained MSP tracker's weights with those that it started from, and calibrates the result.

    python scripts/average_trackers.py runs/last/model.tar.gz runs/third runs/mean --share 0.3 --data multiwoz21

That keeps most of what further training taught, and undoes most of what it cost (Wortsman et al., 2022).
"""

import argparse
from pathlib import Path

import torch
from allennlp.models import load_archive

from convlab_msp import Tracker
from convlab_msp.corpora.reading import read_labelled
from convlab_msp.storage import write_saved
from convlab_msp.training.calibrating import fitted_calibration
from convlab_msp.training.starting_points import starting_point


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("archive", type=Path)
    parser.add_argument("start", help="the tracker that the archive's training started from")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--share", type=float, default=0.5, help="the share of the starting weights")
    parser.add_argument("--data", required=True, help="its validation split calibrates the result")
    arguments = parser.parse_args()
    model = load_archive(arguments.archive).model.eval().requires_grad_(False)
    trained = [weight.clone() for weight in model.network.parameters()]
    starting_point(arguments.start).copy_to(model.network, model.msp.inventory)
    for weight, last in zip(model.network.parameters(), trained, strict=True):
        weight.copy_(torch.lerp(last, weight, arguments.share))
    saved = model.saved()
    calibration = fitted_calibration(Tracker.from_saved(saved), read_labelled(arguments.data, None, "validation"))
    write_saved(saved.describing(calibration=calibration.to_json()), arguments.folder)


if __name__ == "__main__":
    main()
