"""From a model's own confidence to the probability that a change is right."""

import math
from dataclasses import dataclass, field
from typing import Any

from convlab_msp.dialogue import SlotKey

_SUREST = 1 - 1e-4


def logit(probability: float) -> float:
    probability = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(probability / (1 - probability))


@dataclass(frozen=True)
class Calibration:
    """A line in logits, with an offset for each slot: some slots' labels are far less certain than others'."""

    slope: float = 1.0
    offsets: dict[SlotKey, float] = field(default_factory=dict)

    def __call__(self, key: SlotKey, confidence: float) -> float:
        return (1 + math.tanh((self.slope * logit(confidence) + self.offsets.get(key, 0)) / 2)) / 2

    def to_json(self) -> dict[str, Any]:
        return {"slope": self.slope, "offsets": [[*key, offset] for key, offset in self.offsets.items()]}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Calibration":
        offsets = {(domain, slot): float(offset) for domain, slot, offset in record.get("offsets", ())}
        return cls(float(record.get("slope", 1)), offsets)
