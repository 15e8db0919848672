"""What a tracker tracks: the slots, their values, and which may inherit from which."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from convlab_msp.dialogue import SlotKey
from convlab_msp.errors import InputError

KINDS = ("categorical", "text", "time", "number")
_LISTS = ("values", "inherits_from", "also_called", "differs_from")


@dataclass(frozen=True)
class Slot:
    """One slot.

    A `categorical` slot takes one of `values`. The other kinds are copied from the text, and their `values` are
    those that can be meant without being said, as "just me" means a party of 1. `also_called` lists other words
    for the slot itself, which is what a yes-or-no slot is mentioned by. `differs_from` names the slots of its
    domain whose value it must not inherit too, as a journey cannot end where it begins.
    """

    domain: str
    name: str
    kind: str = "text"
    values: tuple[str, ...] = ()
    inherits_from: tuple[SlotKey, ...] = ()
    also_called: tuple[str, ...] = ()
    differs_from: tuple[str, ...] = ()

    @cached_property
    def key(self) -> SlotKey:
        return self.domain, self.name

    @property
    def categorical(self) -> bool:
        return self.kind == "categorical"

    @property
    def yes_or_no(self) -> bool:
        return bool(self.values) and {value.lower() for value in self.values} <= {"yes", "no"}

    @cached_property
    def counts_days(self) -> bool:
        words = set(re.findall("[a-z]+", self.name.lower()))
        return self.kind == "number" and bool(words & {"stay", "days", "nights"}) and not words & {"week", "weeks"}

    def __str__(self) -> str:
        return f"{self.domain}/{self.name}"


@dataclass(frozen=True)
class Schema:
    slots: tuple[Slot, ...]

    def __post_init__(self) -> None:
        if not self.slots:
            raise InputError("the schema has no slots")
        for slot in self.slots:
            if slot.kind not in KINDS:
                raise InputError(f"slot {slot} has the kind {slot.kind!r}; use one of {', '.join(KINDS)}")
            if slot.categorical and not slot.values:
                raise InputError(f"slot {slot} is categorical, so it needs 'values'")
            for other in (*slot.inherits_from, *((slot.domain, name) for name in slot.differs_from)):
                if other not in self.index:
                    raise InputError(f"slot {slot} refers to {'/'.join(other)}, which is not in the schema")

    @cached_property
    def index(self) -> dict[SlotKey, int]:
        return {slot.key: number for number, slot in enumerate(self.slots)}

    def __getitem__(self, key: SlotKey) -> Slot:
        return self.slots[self.index[key]]

    def __contains__(self, key: SlotKey) -> bool:
        return key in self.index

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for slot in self.slots:
            lists = {name: getattr(slot, name) for name in _LISTS}
            entry = {"kind": slot.kind, **{name: list(items) for name, items in lists.items() if items}}
            record.setdefault(slot.domain, {})[slot.name] = entry
        return record

    @classmethod
    def from_json(cls, record: Any) -> "Schema":
        if not isinstance(record, dict) or not all(isinstance(slots, dict) for slots in record.values()):
            raise InputError('a schema looks like {"domain": {"slot": {"kind": "text"}}}')
        return cls(tuple(_slot(domain, *named) for domain, slots in record.items() for named in slots.items()))


def _slot(domain: str, name: str, entry: Any) -> Slot:
    if not isinstance(entry, dict) or not entry.keys() <= {"kind", *_LISTS}:
        raise InputError(f"slot {domain}/{name} must be an object with no keys but kind, {', '.join(_LISTS)}")
    for key in _LISTS:
        if not isinstance(entry.get(key, []), list | tuple):
            raise InputError(f"'{key}' of slot {domain}/{name} must be a list")
    sources = entry.get("inherits_from", ())
    if not all(isinstance(source, list | tuple) and len(source) == 2 for source in sources):
        raise InputError(f"'inherits_from' of slot {domain}/{name} must list [domain, slot] pairs")
    return Slot(
        domain,
        name,
        kind=entry.get("kind", "text"),
        values=tuple(map(str, entry.get("values", ()))),
        inherits_from=tuple((str(source[0]), str(source[1])) for source in sources),
        also_called=tuple(map(str, entry.get("also_called", ()))),
        differs_from=tuple(map(str, entry.get("differs_from", ()))),
    )
