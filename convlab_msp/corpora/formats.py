"""Recognises what a document holds by its shape, and reads its dialogues."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from convlab_msp.corpora import chat, multiwoz, plain, schema_guided, transcript, unified, woz
from convlab_msp.corpora.fields import checked, label
from convlab_msp.corpora.files import Document, parse_json
from convlab_msp.dialogue import Dialogue, Turn
from convlab_msp.errors import InputError, at


class Entry(NamedTuple):
    """A dialogue whose turns are read only if it is wanted."""

    place: str
    id: str | None
    split: str | None
    turns: Callable[[], tuple[Turn, ...]]


def entries(document: Document) -> Iterator[Entry]:
    """JSON Lines are read a line at a time, so that a corpus of any size takes little memory."""
    lines: Iterator[tuple[int, str]] = enumerate(document.lines(), 1)
    number, first = next(((number, line) for number, line in lines if line.strip()), (0, ""))
    if not first:
        raise InputError("it is empty")
    lines = itertools.chain([(number, first)], lines)
    if first.lstrip()[0] not in "{[" and document.inner.suffix.lower() not in (".json", ".jsonl", ".ndjson"):
        for turns in transcript.read_dialogues(lines):
            yield Entry("", None, None, partial(tuple, turns))
        return
    for place, value in _json_values(lines):
        with at(place):
            found = list(_entries_in(value, place))
        yield from found


def _json_values(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[str, Any]]:
    """The one JSON value in some numbered lines, or the value on each, with its place."""
    for count, (number, line) in enumerate((number, line) for number, line in lines if line.strip()):
        try:
            yield f"line {number}", parse_json(line, number, numbers_as_text=True)
        except InputError:
            if count:
                raise
            rest = "".join(line for _, line in lines)
            if rest.lstrip().startswith("{") and line.lstrip().startswith('{"'):
                raise  # The next line begins a record of its own, so this one is a broken line, not a beginning.
            yield "", parse_json(line + rest, number, numbers_as_text=True)


def dialogue_from(record: Any) -> Dialogue:
    """One dialogue's JSON object, in any format."""
    entry = _entry(record, "")
    return Dialogue(entry.id or "1", entry.turns(), entry.split)


def _entries_in(value: Any, place: str) -> Iterator[Entry]:
    if isinstance(value, list) and value and isinstance(value[0], dict) and "role" in value[0]:
        value = {"messages": value}
    if isinstance(value, dict) and isinstance(value.get("dialogues"), list):
        value = value["dialogues"]
    if isinstance(value, list):
        for number, record in enumerate(value, 1):
            with at(f"dialogue {number}"):
                yield _entry(record, f"dialogue {number}")
    elif isinstance(value, dict) and value and all(isinstance(item, dict) and "log" in item for item in value.values()):
        for name, record in value.items():
            yield Entry(f"dialogue {name}", name.removesuffix(".json"), None, partial(multiwoz.read_turns, record))
    else:
        yield _entry(value, place)


def _entry(given: Any, place: str) -> Entry:
    record = {key.strip().lower(): value for key, value in checked(given, dict, "a dialogue").items()}
    names = (label(record.get(key), f"'{key}'") for key in ("id", "dialogue_id", "dialogue_idx"))
    split = label(record.get("data_split", record.get("split")), "'split'")
    return Entry(place, next(filter(None, names), None), split or None, partial(_reader(record), record))


def _reader(record: dict[str, Any]) -> Callable[[dict[str, Any]], tuple[Turn, ...]]:
    if "turns" in record:
        turns = record["turns"]
        first = turns[0] if isinstance(turns, list) and turns and isinstance(turns[0], dict) else {}
        return (schema_guided if "frames" in first else unified if "speaker" in first else plain).read_turns
    for key, module in (("messages", chat), ("log", multiwoz), ("dialogue", woz)):
        if key in record:
            return module.read_turns
    raise InputError("a dialogue needs 'turns' (the plain format) or 'messages' (a chat log)")
