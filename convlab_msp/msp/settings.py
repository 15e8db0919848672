"""The choices that make one MSP differ from another, and that a saved tracker must remember."""

from dataclasses import dataclass

from convlab_msp.errors import InputError
from convlab_msp.schema import Slot

GATES = ("none", "dontcare", "mentioned", "hit")
NONE, ANY, MENTIONED, HIT = range(len(GATES))

_OPTIONS = {
    "encoding": ("history", "turn_causal"),
    "strategy": ("msp", "pure_context", "changed_state", "full_state"),
}


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's. `docs/training.md` describes each."""

    encoding: str = "history"
    window: int = 512
    strategy: str = "msp"
    pool_size: int = 4
    categorical_heads: bool = True
    weigh_values: bool = False
    dontcare_penalty: float = 0.0
    reread_bonus: float = 0.0

    def __post_init__(self) -> None:
        for name, options in _OPTIONS.items():
            if getattr(self, name) not in options:
                raise InputError(f"{name} is {getattr(self, name)!r}; use one of {', '.join(options)}")
        if self.window < 32 or self.pool_size < 1:
            raise InputError("window must be at least 32, and pool_size at least 1")

    @property
    def turn_causal(self) -> bool:
        return self.encoding == "turn_causal"

    @property
    def has_pool(self) -> bool:
        return self.strategy == "msp"

    def choices(self, slot: Slot) -> tuple[str, ...]:
        """The values that the categorical head scores. If `copies(slot)`, one more class says to read the span."""
        return slot.values if self.categorical_heads else ()

    def copies(self, slot: Slot) -> bool:
        return not (self.categorical_heads and slot.categorical)
