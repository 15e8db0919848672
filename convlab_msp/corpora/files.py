"""Bytes to text to JSON, with errors that a user can act on."""

import io
import json
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from convlab_msp.errors import InputError, at

STANDARD_INPUT = "-"


class NumberText(str):
    """A JSON number as it was typed. It can be a label's value or an id, but not an utterance."""


@dataclass(frozen=True)
class Document:
    """A file, on disk or in a zip. `inner` is its path within the folder or zip that the user named."""

    name: str
    inner: PurePosixPath
    open: Callable[[], IO[bytes]]

    def lines(self) -> Iterator[str]:
        with reading(), io.TextIOWrapper(self.open(), encoding="utf-8-sig") as text:
            yield from text


def on_disk(file: Path, inner: PurePosixPath) -> Document:
    return Document(str(file), inner, lambda: file.open("rb"))


@contextmanager
def reading() -> Iterator[None]:
    """Turns the ways in which reading a file fails into `InputError`s."""
    try:
        yield
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it with the encoding UTF-8") from None
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(f"the zip file is damaged, cut off or locked ({error})") from None


@contextmanager
def writing(path: Path) -> Iterator[IO[str]]:
    """A text file that takes the place of `path` only once it is complete. Opening it fails early."""
    if path.exists() and not path.is_file() and not path.is_dir():
        with path.open("w", encoding="utf-8") as stream:  # A pipe or a device cannot be replaced.
            yield stream
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.partial")
    try:
        with at(path), reading():
            if path.is_dir():
                raise InputError("this is a folder; name a file")
            path.parent.mkdir(parents=True, exist_ok=True)
            file = draft.open("w", encoding="utf-8", errors="replace")
        with file:
            yield file
        draft.replace(path)
    finally:
        if draft.exists():
            draft.unlink()


def read_text(path: Path) -> str:
    with reading():
        return path.read_text(encoding="utf-8-sig")


def parse_json(text: str, first_line: int = 1, numbers_as_text: bool = False) -> Any:
    """NaN, which tables write for a missing value, is read as null."""
    number = NumberText if numbers_as_text else None
    try:
        return json.loads(text, parse_int=number, parse_float=number, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        ended = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it is cut off" if ended and text.strip() else f"{error.msg}, at {text[error.pos :][:12]!r}"
        line = first_line + min(error.lineno - 1, text.rstrip().count("\n"))
        raise InputError(f"line {line}, column {error.colno}: not valid JSON ({cause})") from None
    except RecursionError:
        raise InputError(f"line {first_line}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"line {first_line}: not valid JSON ({error})") from None


@contextmanager
def documents(path: Path) -> Iterator[list[Document]]:
    """The files in a folder or a zip, with those in zips inside a folder, or the one file that `path` is."""
    if str(path) == STANDARD_INPUT:
        yield [Document("standard input", PurePosixPath(), lambda: sys.stdin.buffer)]
        return
    found = []
    with ExitStack() as open_zips:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            inner = PurePosixPath(file.relative_to(path).as_posix())
            if file.suffix.lower() != ".zip":
                found.append(on_disk(file, inner if inner.name else inner / file.name))
                continue
            with at(file), reading():
                archive = open_zips.enter_context(zipfile.ZipFile(file))
            for name in sorted(name for name in archive.namelist() if not name.endswith("/")):
                found.append(Document(f"{file}/{name}", inner / name, partial(archive.open, name)))
        yield found
