"""What a tracker learns from its training data besides weights."""

from dataclasses import dataclass, field
from typing import Any

from convlab_msp.dialogue import Act, SlotKey
from convlab_msp.schema import Schema
from convlab_msp.values.spelling import Speller


@dataclass(frozen=True)
class Inventory:
    """The slots, how their values are spelt, and the user acts that can be recognised."""

    schema: Schema
    speller: Speller
    acts: tuple[Act, ...] = ()
    counts: dict[SlotKey, int] = field(default_factory=dict)
    """How often each slot took a new value."""

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": self.schema.to_json(),
            "acts": self.acts,
            "counts": [[*key, count] for key, count in self.counts.items()],
            "spellings": self.speller.to_json(),
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Inventory":
        acts = tuple(Act(*act) for act in record["acts"])
        counts = {(domain, slot): count for domain, slot, count in record.get("counts", ())}
        return cls(Schema.from_json(record["schema"]), Speller.from_json(record["spellings"]), acts, counts)
