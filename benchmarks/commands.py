"""Whole processes: starting up, memory, and the commands over a corpus and over ten times as much."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measuring import COMMAND, ROOT, dialogues, process_cost, process_seconds, report, seconds
from convlab_msp import Tracker

DIALOGUES = 50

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
    with tempfile.TemporaryDirectory() as folder:
        _corpus(Path(folder))


def _corpus(folder: Path) -> None:
    tracker, sample = Tracker.load(), dialogues()[:DIALOGUES]
    turns = sum(len(dialogue.turns) for dialogue in sample)
    live = turns / seconds(lambda: [tracker.track(dialogue) for dialogue in sample])
    report("Live sessions, one after another", f"{live:.0f} turns a second")
    for copies in (1, 10):
        data = folder / f"{copies}.jsonl"
        data.write_text("".join(json.dumps(dialogue.to_json()) + "\n" for dialogue in sample * copies))
        commands = {
            "track --json": ("track", data, "--json"),
            "evaluate": ("evaluate", data),
            "evaluate --predictions --report": ("evaluate", data, "--predictions", data, "--report", folder / "r.html"),
            "check": ("check", data),
        }
        for name, arguments in commands.items():
            time, memory = process_cost(*COMMAND, *arguments)
            rate = copies * turns / time
            report(
                f"{name}, {copies * turns} turns",
                f"{rate:.0f} turns a second, {rate / live:.2f} times live, {memory:.0f} MB",
            )
