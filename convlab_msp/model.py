"""What `Tracker` asks of a model, whichever kind it is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from convlab_msp.dialogue import Act, SlotKey, Span, State
from convlab_msp.errors import InputError
from convlab_msp.schema import Schema


@dataclass(frozen=True)
class Decision:
    """A slot's new value, or None if it is emptied. It comes from `span`, which reads `text`, or from another slot."""

    value: str | None
    confidence: float
    span: Span | None = None
    text: str | None = None
    inherited_from: SlotKey | None = None


@dataclass(frozen=True)
class Deliberation:
    """How one slot was decided: the probability of each gate, and of each pool entry as (slot, value, probability)."""

    gates: dict[str, float]
    pool: list[tuple[SlotKey, str, float]]


class Context(Protocol):
    """All that a model keeps of one conversation. A context never changes; each turn makes a new one."""

    @property
    def state(self) -> State: ...

    def to_json(self) -> dict[str, Any]: ...

    def without_cache(self) -> "Context":
        """The same conversation, less whatever can be worked out again."""


@dataclass(frozen=True)
class Step:
    context: Context
    decisions: dict[SlotKey, Decision]
    """At least every slot that changed."""
    acts: list[Act]
    """What the user did. An act that informs a slot of the state has no value yet."""
    deliberations: Callable[[], dict[SlotKey, Deliberation]] = dict


class Model(Protocol):
    @property
    def schema(self) -> Schema: ...

    def start(self) -> Context: ...

    def resume(self, saved: dict[str, Any]) -> Context:
        """The inverse of `Context.to_json`."""

    def step(self, context: Any, turn: int, system: str, user: str) -> Step: ...


def saved_rows(rows: Any, name: str, types: tuple[type, ...]) -> list[list[Any]]:
    """Checks a list of a saved context, which may come from anyone."""

    def fits(row: Any) -> bool:
        typed = isinstance(row, list) and tuple(map(type, row)) == types
        return typed and all(0 <= cell < 1 << 53 for cell in row if isinstance(cell, int))

    if not isinstance(rows, list) or not all(map(fits, rows)):
        raise InputError(f"'{name}' is missing or damaged")
    return rows


def saved_values(saved: dict[str, Any], name: str, types: tuple[type, ...], schema: Schema) -> dict[SlotKey, list[Any]]:
    """The rows under `name` that each begin with a domain and a slot, by slot."""
    values = {(domain, slot): rest for domain, slot, *rest in saved_rows(saved.get(name), name, (str, str, *types))}
    for key in values:
        if key not in schema:
            raise InputError(f"this tracker has no slot {'/'.join(key)}")
    return values
