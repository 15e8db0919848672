"""From the characters that a tracker points at to a value spelt as the training labels spell it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from convlab_msp.dialogue import SlotKey
from convlab_msp.schema import Schema, Slot
from convlab_msp.values.matching import skeleton, tidy
from convlab_msp.values.numbers import find_numbers
from convlab_msp.values.times import find_times, read_time


class Speller:
    """For each slot, a table from the skeletons of what people say to labels, and whether its labels are lower case."""

    def __init__(self, tables: dict[SlotKey, dict[str, str]], lower_case: Iterable[SlotKey]) -> None:
        self.tables = tables
        self.lower_case = frozenset(lower_case)
        self.spell = lru_cache(maxsize=4096)(self._spell)

    def read(self, slot: Slot, text: str, start: int, end: int) -> tuple[int, int, str]:
        """The value at `text[start:end]`, and its characters: all of a time or number that they touch."""
        if finder := {"time": find_times, "number": find_numbers}.get(slot.kind):
            for found in finder(text):
                if found[0] < end and start < found[1]:
                    return found
        said = text[start:end]
        return start, end, (slot.kind == "time" and read_time(said)) or self.spell(slot.key, said)

    def _spell(self, key: SlotKey, said: str) -> str:
        table, bare = self.tables.get(key, {}), skeleton(said)
        if label := table.get(bare) or _mended(bare, table):
            return label
        said = tidy(said)
        return said.lower() if key in self.lower_case else said

    @classmethod
    def learn(cls, schema: Schema, pairs: Iterable[tuple[SlotKey, str, str]]) -> "Speller":
        """Learns from (slot, what was said, its label). Slots that inherit from one another share spellings."""
        counts: dict[SlotKey, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        cased: Counter[SlotKey] = Counter()
        for key, said, label in pairs:
            # A stray capital among lower-case labels is a slip, not the slot's style.
            cased[key] += 9 if label != label.lower() else -1
            if schema[key].kind in ("text", "categorical"):
                counts[key][skeleton(said)][label] += 1
                counts[key][skeleton(label)][label] += 1
        tables = {}
        for slot in schema.slots:
            heirs = [other.key for other in schema.slots if slot.key in other.inherits_from]
            # An heir, such as a taxi's destination, holds values of other kinds too, so it lends only weight.
            known = {bare for key in (slot.key, *slot.inherits_from) for bare in counts[key] if bare}
            votes = {
                bare: sum(
                    (counts[key].get(bare, Counter()) for key in (slot.key, slot.key, *slot.inherits_from, *heirs)),
                    Counter[str](),
                )
                for bare in sorted(known)
            }
            tables[slot.key] = {bare: labels.most_common(1)[0][0] for bare, labels in votes.items()}
        return cls(tables, (slot.key for slot in schema.slots if cased[slot.key] <= 0))

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"slot": key, "lower_case": key in self.lower_case, "table": table} for key, table in self.tables.items()
        ]

    @classmethod
    def from_json(cls, records: list[dict[str, Any]]) -> "Speller":
        tables = {tuple(record["slot"]): dict(record["table"]) for record in records}
        return cls(tables, (tuple(record["slot"]) for record in records if record["lower_case"]))


def _mended(bare: str, table: dict[str, str]) -> str | None:
    """The one known label that a slip of a letter, or two in a long name, would explain."""
    slips = 0 if len(bare) < 6 else 1 if len(bare) < 12 else 2
    digits = re.findall(r"\d+", bare)
    near = process.extract(bare, list(table), scorer=OSA.distance, score_cutoff=slips, limit=None, processor=None)
    labels = {table[known] for known, edits, _ in near if edits == near[0][1] and re.findall(r"\d+", known) == digits}
    return labels.pop() if len(labels) == 1 else None
