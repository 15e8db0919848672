"""The paper's loss, equations 8 to 11, and the act head's."""

from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional

from convlab_msp.msp.targets import Targets
from convlab_msp.msp.tensors import LOW, Logits


@dataclass(frozen=True)
class LossWeights:
    gate: float = 0.6
    mention: float = 0.2
    hit: float = 0.2
    acts: float = 0.2


def total_loss(logits: Logits, targets: Targets, weights: LossWeights, doubt: float = 0.0) -> Tensor:
    """Summed over rows, turns and slots.

    With `doubt`, a gate's label weighs its own probability to that power (Zhang and Sabuncu, 2018), so labels that
    contradict the rest teach little.
    """
    gate = _surprise(logits.gate, targets.gate)
    gate = -(-doubt * gate).expm1() / doubt if doubt else gate
    span = (_surprise(logits.start, targets.start).sum() + _surprise(logits.end, targets.end).sum()) / 2
    labelled = targets.acts_known
    acts = functional.binary_cross_entropy_with_logits(
        logits.acts[labelled], targets.acts[labelled].float(), reduction="sum"
    )
    return (
        weights.gate * gate.sum()
        + weights.mention * _surprise(logits.pointer, targets.pointer).sum()
        + weights.hit * (_surprise(logits.choice, targets.choice).sum() + span)
        + weights.acts * acts
    )


def _surprise(logits: Tensor, right: Tensor) -> Tensor:
    """Minus the log of the probability of all right answers, wherever there is one. With one, it is cross-entropy."""
    asked = right.any(-1)
    return -logits[asked].log_softmax(-1).masked_fill(~right[asked], LOW).logsumexp(-1)
