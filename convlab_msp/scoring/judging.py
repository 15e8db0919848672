"""Which slots of a predicted state are wrong, under the default rule or a named one."""

from collections.abc import Callable
from pathlib import Path

from convlab_msp.corpora.files import parse_json, read_text
from convlab_msp.dialogue import SlotKey, State
from convlab_msp.errors import InputError, at
from convlab_msp.values.matching import matches, squash

Matcher = Callable[[str, str], bool]
"""Whether a value (second) is right for a label (first)."""


def wrong_slots(gold: State, predicted: State, matcher: Matcher = matches) -> list[SlotKey]:
    """A predicted slot that the labels lack is wrong too."""
    wrong = [key for key, label in gold.items() if key not in predicted or not matcher(label, predicted[key])]
    return wrong + [key for key in predicted if key not in gold]


def synonym_matcher(path: Path) -> Matcher:
    """TripPy's lenient matching: a value is also right if the file's `label_maps` lists it for the label."""
    with at(path):
        table = parse_json(read_text(path))
        table = table.get("label_maps", table) if isinstance(table, dict) else None
        if not isinstance(table, dict) or not all(isinstance(variants, list) for variants in table.values()):
            raise InputError('expected a synonym table like TripPy\'s: {"label_maps": {"centre": ["center"]}}')
    accepted: dict[str, set[str]] = {}
    for label, variants in table.items():
        accepted.setdefault(squash(label), set()).update(squash(str(variant)) for variant in variants)

    def lenient(label: str, value: str) -> bool:
        return matches(label, value) or any(
            squash(value) in accepted.get(part, ()) for part in squash(label).split("|")
        )

    return lenient
