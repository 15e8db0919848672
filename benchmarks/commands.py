"""Whole processes: starting up, and memory."""

import sys
from statistics import median

from benchmarks.measuring import COMMAND, ROOT, process_cost, process_seconds, report

_SESSIONS = """
from convlab_msp import Tracker
from convlab_msp.corpora.reading import read_dialogues
tracker, [dialogue], sessions = Tracker.load(), read_dialogues({path!r}), []
for _ in range({count}):
    sessions.append(tracker.session())
    for turn in dialogue.turns:
        sessions[-1].update(system=turn.system, user=turn.user)
"""
_FIRST_STATE = "from convlab_msp import Tracker; Tracker.load().session().update(user='a train to Ely')"


def run() -> None:
    example = ROOT / "examples/conversation.txt"
    starts = {
        "import torch": (sys.executable, "-c", "import torch"),
        "New process to first state, library": (sys.executable, "-c", _FIRST_STATE),
        "New process to first state, command": (*COMMAND, "track", example),
        "--help": (*COMMAND, "--help"),
    }
    times = {name: median(process_seconds(*command) for _ in range(3)) for name, command in starts.items()}
    for name, time in times.items():
        report(name, f"{time:.2f} s, {time / times['import torch']:.2f} times import torch")
    one, many = (process_cost(sys.executable, "-c", _SESSIONS.format(path=str(example), count=n))[1] for n in (1, 101))
    report("Peak memory with one session", f"{one:.0f} MB")
    report("Each further session of four turns", f"{(many - one) / 100:.1f} MB")
