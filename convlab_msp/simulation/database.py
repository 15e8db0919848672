"""The `database.py` that ConvLab's vectorisers want of a data set: its own database, behind unified slot names."""

from functools import cache, lru_cache
from typing import Any

from convlab.util.multiwoz import dbquery
from convlab.util.unified_datasets_util import BaseDatabase

from convlab_msp.simulation.world import DOMAINS, database_field, database_spelling


class Database(BaseDatabase):
    def __init__(self) -> None:
        self.domains = list(DOMAINS)

    def query(self, domain: str, state: Any, topk: int, **kwargs: Any) -> list[dict[str, Any]]:
        """`state` is a belief state, or one domain's [slot, value] pairs."""
        pairs = state.get(domain, {}).items() if isinstance(state, dict) else state
        fields = ((database_field(slot), value) for slot, value in pairs if value and not slot.startswith("book "))
        constraints = tuple((field, database_spelling(domain, field, value)) for field, value in fields)
        # Each taxi is made up anew.
        found = _database().query(domain, constraints) if domain == "taxi" else _find(domain, constraints, topk)
        return [dict(record) for record in found]


@cache
def _database() -> Any:
    return dbquery.Database()


@lru_cache(maxsize=4096)
def _find(domain: str, constraints: tuple[tuple[str, str], ...], most: int) -> list[dict[str, Any]]:
    return _database().query(domain, constraints)[:most]
