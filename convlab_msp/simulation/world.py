"""The simulated Cambridge: its databases and goal model, as the installed ConvLab holds them."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import convlab
from rapidfuzz import fuzz, process

from convlab_msp.values.matching import skeleton

DOMAINS = ("restaurant", "hotel", "attraction", "train", "hospital", "taxi", "police")
WHEEL_DATA = Path(convlab.__file__).with_name("human_eval")
CHECKOUT_DATA = Path(convlab.DATA_ROOT) / "multiwoz"

_DATABASE_FIELDS = {"price range": "pricerange", "leave at": "leaveAt", "arrive by": "arriveBy"}
_SPELT_FIELDS = ("name", "food", "type", "department", "departure", "destination")


def has_own_data() -> bool:
    """Whether ConvLab is a checkout with its `data` folder, and not the bare wheel."""
    return (CHECKOUT_DATA / "db").is_dir()


def database_file(domain: str) -> Path:
    return (CHECKOUT_DATA if has_own_data() else WHEEL_DATA) / "db" / f"{domain}_db.json"


@cache
def records(domain: str) -> list[dict[str, Any]]:
    """A domain's venues or trains. Taxis are made up on demand, so there are none."""
    return [] if domain == "taxi" else json.loads(database_file(domain).read_text(encoding="utf-8"))


def database_field(slot: str) -> str:
    """A state slot's name in the databases, in goals and in the old state layout."""
    return _DATABASE_FIELDS.get(slot, slot.removeprefix("book "))


@cache
def field_values(domain: str) -> dict[str, list[str]]:
    """Every text value of each field, in the database's order."""
    values: dict[str, dict[str, None]] = {}
    for record in records(domain):
        for field, value in record.items():
            if isinstance(value, str) and field not in ("id", "phone"):
                values.setdefault(field, {})[value] = None
    return {field: list(distinct) for field, distinct in values.items()}


@lru_cache(maxsize=4096)
def database_spelling(domain: str, field: str, value: str) -> str:
    """`value` as the database writes it: MultiWOZ's labels say "kings college" where it has "king's college"."""
    if field not in _SPELT_FIELDS or not value:
        return value
    known = field_values(domain).get(field, [])
    attempts = [(value, known, fuzz.ratio, 90)]
    if field == "name":
        # Labels leave out or add the kind of place, as in "ask" and "el shaddia guesthouse".
        shorter = [name for name in known if 6 < len(name) < len(value)]
        attempts += [(f"{value} {domain}", known, fuzz.ratio, 100), (value, shorter, fuzz.partial_ratio, 92)]
    for wanted, among, scorer, cutoff in attempts:
        if best := process.extractOne(wanted, among, scorer=scorer, processor=skeleton, score_cutoff=cutoff):
            return best[0]
    return value
