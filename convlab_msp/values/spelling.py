"""From the characters that a tracker points at to a value spelt as the training labels spell it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from convlab_msp.dialogue import SlotKey
from convlab_msp.schema import Schema, Slot
from convlab_msp.values.matching import skeleton, tidy
from convlab_msp.values.numbers import find_days, find_numbers
from convlab_msp.values.times import find_times, read_time

Pairs = Iterable[tuple[SlotKey, str, str]]
"""A slot, what was said, and its label."""

_Votes = dict[SlotKey, dict[str, Counter[str]]]
_FEW_LABELS = 40
_FINDERS = {"time": find_times, "number": find_numbers}


class Spelt(NamedTuple):
    start: int
    end: int
    value: str
    recognised: bool
    """Whether it is a time, a number or a known label, and not just the words as they were said."""


class Speller:
    """For each slot, a table from the skeletons of what people say to labels, and whether its labels are lower case."""

    def __init__(self, tables: dict[SlotKey, dict[str, str]], lower_case: Iterable[SlotKey]) -> None:
        self.tables = tables
        self.lower_case = frozenset(lower_case)
        self._domains = {skeleton(domain) for domain, _ in tables}
        self._known = lru_cache(maxsize=4096)(self._look_up)

    def read(self, slot: Slot, text: str, start: int, end: int) -> Spelt:
        """The value at `text[start:end]`, and its characters: all of a time or number that they touch."""
        finder = find_days if slot.counts_days else _FINDERS.get(slot.kind)
        for found in finder(text) if finder else ():
            if found[0] < end and start < found[1]:
                return Spelt(*found, recognised=True)
        said = text[start:end]
        value = (slot.kind == "time" and read_time(said)) or self.spell(slot.key, said)
        return Spelt(start, end, value, self._known(slot.key, said) is not None)

    def spell(self, key: SlotKey, said: str) -> str:
        return self._known(key, said) or (tidy(said).lower() if key in self.lower_case else tidy(said))

    def _look_up(self, key: SlotKey, said: str) -> str | None:
        table, bare = self.tables.get(key, {}), skeleton(said)
        # People add the kind of place to its name, or leave it out: "the Copper Pot restaurant".
        forms = [bare, *(form for kind in sorted(self._domains) for form in _with_and_without(bare, kind, key))]
        return next(filter(None, map(table.get, forms)), None) or _mended(bare, table)

    @classmethod
    def learn(cls, schema: Schema, pairs: Pairs, short_forms: Pairs = ()) -> "Speller":
        """`short_forms` are parts of labels that were said for them."""
        pairs = list(pairs)
        cased: Counter[SlotKey] = Counter()
        for key, _, label in pairs:
            # A stray capital among lower-case labels is a slip, not the slot's style.
            cased[key] += 9 if label != label.lower() else -1
        full = _votes(schema, [*pairs, *((key, label, label) for key, _, label in pairs)])
        short = _votes(schema, short_forms)
        tables = {}
        for slot in schema.slots:
            table = {bare: votes.most_common(1)[0][0] for bare, votes in full[slot.key].items()}
            table |= _telling(short[slot.key], full[slot.key])
            labels = Counter(label for key, _, label in pairs if key == slot.key or key in slot.inherits_from)
            tables[slot.key] = _tidied(table, labels, schema) if slot.kind == "text" and _is_closed(labels) else table
        return cls(tables, (slot.key for slot in schema.slots if cased[slot.key] <= 0))

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"slot": key, "lower_case": key in self.lower_case, "table": table} for key, table in self.tables.items()
        ]

    @classmethod
    def from_json(cls, records: list[dict[str, Any]]) -> "Speller":
        tables = {tuple(record["slot"]): dict(record["table"]) for record in records}
        return cls(tables, (tuple(record["slot"]) for record in records if record["lower_case"]))


def _votes(schema: Schema, pairs: Pairs) -> _Votes:
    """For each slot, the labels that each skeleton stood for. Slots that inherit from one another share them."""
    counts: _Votes = defaultdict(lambda: defaultdict(Counter))
    for key, said, label in pairs:
        if schema[key].kind not in _FINDERS and (bare := skeleton(said)):
            counts[key][bare][label] += 1
    votes: _Votes = {}
    for slot in schema.slots:
        # An heir, such as a taxi's destination, holds values of other kinds too, so it lends only weight.
        heirs = [other.key for other in schema.slots if slot.key in other.inherits_from]
        voters = [counts[key] for key in (slot.key, slot.key, *slot.inherits_from, *heirs)]
        known = sorted({bare for key in (slot.key, *slot.inherits_from) for bare in counts[key]})
        votes[slot.key] = {
            bare: sum((voter[bare] for voter in voters if bare in voter), Counter[str]()) for bare in known
        }
    return votes


def _telling(short: dict[str, Counter[str]], full: dict[str, Counter[str]]) -> Iterator[tuple[str, str]]:
    """The short forms that nearly always meant one label, are seldom part of another, and are no label themselves."""
    for bare, votes in short.items():
        [(label, count)] = votes.most_common(1)
        if len(bare) >= 5 and count >= 3 and count > 2 * full.get(bare, Counter()).total():
            containing = sum((labels for whole, labels in full.items() if bare in whole), votes)
            if count >= 0.75 * votes.total() and containing[label] >= 0.75 * containing.total():
                yield bare, label


def _is_closed(labels: Counter[str]) -> bool:
    """Whether new values are rare, as the share of labels seen only once estimates."""
    return labels.total() >= 200 and sum(count == 1 for count in labels.values()) <= 0.03 * labels.total()


def _tidied(table: dict[str, str], labels: Counter[str], schema: Schema) -> dict[str, str]:
    """Where new values are rare, a rare label that differs from a usual one only by its domain's name or an ending is
    taken for it, and words that belong to one label stand for it, as "pool" does for "swimming pool"."""
    domains = {slot.domain for slot in schema.slots}
    usual: dict[str, str] = {}
    by_core: dict[str, str] = {}
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    for label, count in labels.most_common():
        words = label.split()
        core = re.sub("(s|ing)$", "", skeleton(" ".join(word for word in words if word not in domains)))
        commonest = by_core.setdefault(core, label)
        usual[label] = commonest if labels[commonest] > 2 * count else label
        runs = {skeleton(" ".join(words[a:b])) for a, b in combinations(range(len(words) + 1), 2)}
        for run in (*runs, skeleton(label) + "s", skeleton(label) + "ing"):
            parts[run][usual[label]] += count
    owners = {
        run: votes.most_common(1)[0] for run, votes in sorted(parts.items()) if len(run) >= 4 and run not in domains
    }
    implied = {run: label for run, (label, count) in owners.items() if count >= max(10, 0.9 * parts[run].total())}
    # Among many labels, such as names, a word of one is too likely to be part of a new value.
    implied = implied if len(labels) <= _FEW_LABELS else {}
    return implied | {bare: usual.get(label, label) for bare, label in table.items()}


def _with_and_without(bare: str, kind: str, key: SlotKey) -> list[str]:
    added = [bare + kind, kind + bare] if kind == skeleton(key[0]) and bare else []
    return [bare.removesuffix(kind), *added]


def _mended(bare: str, table: dict[str, str]) -> str | None:
    """The one known label that a slip of a letter, or two in a long name, would explain."""
    slips = 0 if len(bare) < 6 else 1 if len(bare) < 12 else 2
    digits = re.findall(r"\d+", bare)
    near = process.extract(bare, list(table), scorer=OSA.distance, score_cutoff=slips, limit=None, processor=None)
    labels = {table[known] for known, edits, _ in near if edits == near[0][1] and re.findall(r"\d+", known) == digits}
    return labels.pop() if len(labels) == 1 else None
