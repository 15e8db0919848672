"""Schemas that ship with the package, and schema files."""

from functools import cache
from pathlib import Path

from convlab_msp.corpora.files import parse_json, read_text
from convlab_msp.errors import at
from convlab_msp.schema import Schema

FOLDER = Path(__file__).with_name("schemas")


def load_schema(name_or_path: str | Path) -> Schema:
    """A shipped schema by its name, such as "multiwoz", or the schema in a JSON file."""
    shipped = {path.stem: path for path in FOLDER.glob("*.json")}
    path = shipped.get(str(name_or_path), Path(name_or_path))
    with at(path):
        return Schema.from_json(parse_json(read_text(path)))


@cache
def multiwoz_schema() -> Schema:
    return load_schema("multiwoz")
