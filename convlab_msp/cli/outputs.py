"""The files that a command writes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from convlab_msp.corpora.files import writing
from convlab_msp.errors import InputError


@contextmanager
def output_files(paths: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> Iterator[list[IO[str] | None]]:
    """Opens the files that were asked for, before any slow work. None may be an input or another output."""
    taken = {Path(path).resolve() for path in inputs if path}
    with ExitStack() as stack:
        files: list[IO[str] | None] = []
        for path in paths:
            if path and path.resolve() in taken:
                raise InputError(f"{path}: this command also reads or writes that file; name another")
            files.append(stack.enter_context(writing(path)) if path else None)
            taken |= {path.resolve()} if path else set()
        yield files
