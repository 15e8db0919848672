"""Whether a tracker's confidence in its changes means what it says."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from convlab_msp.changes import Change, TrackedTurn
from convlab_msp.dialogue import Dialogue, flatten
from convlab_msp.scoring.judging import Matcher, wrong_slots
from convlab_msp.values.matching import matches

CONFIDENT_SHARE = 0.8
_STEPS, _BINS = 2000, 10


def judged_changes(
    dialogue: Dialogue, tracked: Sequence[TrackedTurn], matcher: Matcher = matches
) -> Iterator[tuple[Change, bool]]:
    """Each change in a labelled turn, and whether it leaves its slot as that turn's label has it."""
    for turn, result in zip(dialogue.turns, tracked, strict=True):
        if turn.state is not None and result.changes:
            wrong = wrong_slots(turn.state, flatten(result.state), matcher)
            yield from ((change, (change.domain, change.slot) not in wrong) for change in result.changes)


class ConfidenceCounts:
    """Changes are counted in fine steps of confidence, so that memory does not grow with the data."""

    def __init__(self) -> None:
        self._counts = np.zeros((_STEPS, 3))

    def add(self, confidence: float, right: bool) -> None:
        self._counts[min(int(confidence * _STEPS), _STEPS - 1)] += 1, right, confidence

    def summary(self) -> dict[str, Any] | None:
        changes, right, confidence = self._counts[::-1].T
        if not (total := changes.sum()):
            return None
        wanted = CONFIDENT_SHARE * total
        taken = np.clip((wanted - changes.cumsum() + changes) / changes.clip(min=1), 0, 1)
        return {
            "changes": int(total),
            "accuracy": float(right.sum() / total),
            "confident_accuracy": float(taken @ right / wanted),
            "calibration_error": float(np.abs((right - confidence).reshape(_BINS, -1).sum(1)).sum() / total),
        }
