"""Printing for people."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line in which escape sequences and other controls are shown, not obeyed."""
    return _CONTROLS.sub(lambda match: " " if match[0] in "\t\n" else ascii(match[0])[1:-1], text)


def percent(rate: float) -> str:
    return f"{100 * rate:.1f}"


def with_interval(rate: float, interval: Sequence[float]) -> str:
    return f"{percent(rate)} (95%: {percent(interval[0])} to {percent(interval[1])})"


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def typed_lines(prompt: str) -> Iterator[str]:
    """The lines that a person types, until /quit or the end of input. The prompt stays off standard output."""
    while True:
        if sys.stdin.isatty():
            print(prompt, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip() == "/quit":
            return
        if line.strip():
            yield line.strip()
