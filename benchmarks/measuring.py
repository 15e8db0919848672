"""What the benchmarks share."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.dialogue import Dialogue

ROOT = Path(__file__).parents[1]
COMMAND = (sys.executable, "-m", "convlab_msp")

_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@cache
def dialogues() -> list[Dialogue]:
    return list(read_dialogues("multiwoz21", "test"))


def seconds(work: Callable[..., object], *arguments: object, **named: object) -> float:
    began = time.perf_counter()
    work(*arguments, **named)
    return time.perf_counter() - began


def process_seconds(*command: str | Path) -> float:
    return seconds(subprocess.run, command, check=True, capture_output=True)


def process_cost(*command: str | Path) -> tuple[float, float]:
    """Seconds and peak resident megabytes. A small process starts it, because a child's peak begins at its parent's."""
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _PEAK, *command], check=True, capture_output=True, text=True)
    return time.perf_counter() - began, int(done.stdout) / 1024


def report(what: str, figure: str) -> None:
    print(f"  {what:<64}{figure}", flush=True)
