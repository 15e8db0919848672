"""Dialogues from a file, a folder, a zip or a data set's name, in any supported format."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from convlab_msp.corpora.files import STANDARD_INPUT, Document, documents, on_disk
from convlab_msp.corpora.formats import entries
from convlab_msp.corpora.named import data_set_file, is_name
from convlab_msp.dialogue import Dialogue
from convlab_msp.errors import InputError, at

ALL = "all"

_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLITS |= dict.fromkeys(("dev", "val", "valid", "validate", "validation"), "validation")
_SPLIT_LISTS = {"vallistfile": "validation", "testlistfile": "test"}
_DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt")
_COMPANIONS = re.compile(
    r"ontology.*|.*_db|schema|.*_acts|.*listfile|slot_descriptions|shuffled_dial_ids|dummy_data|requirements|readme|licen[cs]e"
)
"""The files that corpora ship beside their dialogues."""


def split_named(name: str) -> str:
    return _SPLITS.get(name.lower(), name.lower())


def read_dialogues(source: str | Path, split: str | None = None, default: str = "test") -> Iterator[Dialogue]:
    """The dialogues of one split, or of `ALL`. Without `split`: those of `default`, or all if there are no splits."""
    wanted, seen, count = split_named(split or default), set(), 0
    path = _locate(str(source))
    with documents(path) as everything:
        found = (
            [document for document in everything if _holds_dialogues(document)] if len(everything) > 1 else everything
        )
        listed = _listed_splits([*everything, *_lists_beside(path)])
        # One file is what the user asked for, whatever it is called.
        named = [_split_in_path(document) if len(found) > 1 or split else None for document in found]
        takes_unsplit = wanted == ALL or not (split or any(named))
        for document, in_path in zip(found, named, strict=True):
            if in_path and not listed and len(found) > 1 and wanted not in (in_path, ALL):
                seen.add(in_path)
                continue
            with at(document.name):
                for number, entry in enumerate(entries(document), 1):
                    own = entry.split or (listed.get(entry.id or "", "train") if listed else in_path)
                    own = own and split_named(own)
                    seen.add(own or "")
                    if wanted in (own, ALL) or (not own and takes_unsplit):
                        with at(entry.place):
                            turns = entry.turns()
                        count += 1
                        name = entry.id or (f"{document.inner}:{number}" if len(found) > 1 else str(number))
                        yield Dialogue(name, turns, own)
    if not count:
        splits = ", ".join(sorted(seen - {""}))
        cause = f"there is no split {wanted!r}; it has {splits or 'no splits'}" if seen else "it holds no dialogues"
        raise InputError(f"{source}: {cause}")


def read_labelled(source: str | Path, split: str | None = None, default: str = "test") -> Iterator[Dialogue]:
    """As `read_dialogues`, for training and scoring, which need every turn's state."""
    for dialogue in read_dialogues(source, split, default):
        for number, turn in enumerate(dialogue.turns, 1):
            if turn.state is None:
                raise InputError(
                    f"{source}: dialogue {dialogue.id}: turn {number}: 'state' is missing; write {{}} for an empty one"
                )
        yield dialogue


def _locate(source: str) -> Path:
    if source == STANDARD_INPUT or Path(source).exists():
        return Path(source)
    if is_name(source):
        return data_set_file(source)
    raise InputError(f"{source}: there is no such file or folder")


def _holds_dialogues(document: Document) -> bool:
    path = document.inner
    hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in _DATA_SUFFIXES and not hidden and not _COMPANIONS.fullmatch(path.stem.lower())


def _split_in_path(document: Document) -> str | None:
    words = re.findall(r"[a-z]+", str(document.inner).lower())
    return next((_SPLITS[word] for word in reversed(words) if word in _SPLITS), None)


def _lists_beside(path: Path) -> list[Document]:
    """MultiWOZ's `data.json` holds every split, and its split lists lie next to it."""
    beside = sorted(path.parent.iterdir()) if path.name.lower() == "data.json" else []
    return [on_disk(file, PurePosixPath(file.name)) for file in beside]


def _listed_splits(found: list[Document]) -> dict[str, str]:
    """The split of each dialogue that MultiWOZ's `valListFile` and `testListFile` name."""
    listed: dict[str, str] = {}
    for document in found:
        if split := _SPLIT_LISTS.get(document.inner.stem.lower()):
            with at(document.name):
                listed |= {line.strip().removesuffix(".json"): split for line in document.lines() if line.strip()}
    return listed
