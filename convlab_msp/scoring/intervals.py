"""95% intervals. Turns of one dialogue fail together, so the bootstrap resamples whole dialogues."""

import math
from collections.abc import Sequence

import numpy as np

RESAMPLES = 2000
_Z = 1.959964


def resampled_rates(right: Sequence[float], totals: Sequence[float]) -> np.ndarray:
    """The rate sum(right) / sum(totals) in each resample. The seed is fixed, so equal totals get equal resamples."""
    counts = np.array([right, totals], dtype=np.float64)
    rng = np.random.default_rng(0)
    sums = np.array(
        [
            counts @ np.bincount(rng.integers(len(right), size=len(right)), minlength=len(right))
            for _ in range(RESAMPLES)
        ]
    )
    return sums[:, 0] / np.maximum(sums[:, 1], 1e-9)


def bootstrap_interval(right: Sequence[float], totals: Sequence[float]) -> tuple[float, float]:
    low, high = np.quantile(resampled_rates(right, totals), [0.025, 0.975])
    return float(low), float(high)


def paired_difference(first: Sequence[int], second: Sequence[int], totals: Sequence[int]) -> dict[str, object]:
    """How much higher the second system's rate is on the same dialogues, with its interval and two-sided p-value."""
    gains = [b - a for a, b in zip(first, second, strict=True)]
    rates = resampled_rates(gains, totals)
    rarer_side = min(int((rates <= 0).sum()), int((rates >= 0).sum()))
    return {
        "difference": sum(gains) / sum(totals),
        "difference_interval": np.quantile(rates, [0.025, 0.975]).tolist(),
        "p_value": min(1.0, 2 * (rarer_side + 1) / (RESAMPLES + 1)),
    }


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """For a share of independent trials. Unlike the bootstrap, it stays honest near 0 and 1."""
    middle = (successes + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return max(0.0, middle - half), min(1.0, middle + half)
