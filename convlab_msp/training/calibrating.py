"""Fits a tracker's confidence to how often its changes are right."""

from collections.abc import Iterable

import numpy as np
from sklearn.linear_model import LogisticRegression

from convlab_msp.calibration import Calibration, logit
from convlab_msp.dialogue import Dialogue
from convlab_msp.scoring.confidence import judged_changes
from convlab_msp.tracker import Tracker

_FEWEST_OF_EACH = 5


def fitted_calibration(tracker: Tracker, dialogues: Iterable[Dialogue]) -> Calibration:
    """A logistic regression on the model's own confidence and the slot. Without enough errors it changes nothing."""
    plain = Tracker(tracker.model)
    judged = [pair for dialogue in dialogues for pair in judged_changes(dialogue, plain.track(dialogue))]
    right = np.array([is_right for _, is_right in judged], dtype=bool)
    if min(right.sum(), (~right).sum()) < _FEWEST_OF_EACH:
        return Calibration()
    keys = list(tracker.schema.index)
    features = [[logit(it.confidence), *(key == (it.domain, it.slot) for key in keys)] for it, _ in judged]
    fit = LogisticRegression(max_iter=1000).fit(features, right)
    slope, *offsets = fit.coef_[0].tolist()
    return Calibration(slope, {key: offset + fit.intercept_.item() for key, offset in zip(keys, offsets, strict=True)})
