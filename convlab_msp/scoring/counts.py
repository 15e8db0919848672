"""Counts that add up, and the rates that follow from them."""

from dataclasses import dataclass


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def f1(true_positives: int, false_positives: int, false_negatives: int) -> float:
    return ratio(2 * true_positives, 2 * true_positives + false_positives + false_negatives)


@dataclass
class SlotCounts:
    """The paper's counts. PLFP is a filled label with a different value predicted."""

    tp: int = 0
    fp: int = 0
    fn: int = 0
    plfp: int = 0

    def __add__(self, other: "SlotCounts") -> "SlotCounts":
        return SlotCounts(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn, self.plfp + other.plfp)

    @property
    def errors(self) -> int:
        return self.fp + self.fn + self.plfp

    def rates(self) -> dict[str, float]:
        return {
            "precision": ratio(self.tp, self.tp + self.fp),
            "recall": ratio(self.tp, self.tp + self.fn + self.plfp),
            "f1": f1(self.tp, self.fp, self.fn + self.plfp),
        }

    def convlab_f1(self) -> float:
        """ConvLab's scorer counts a wrong value against precision too."""
        return f1(self.tp, self.fp + self.plfp, self.fn + self.plfp)
