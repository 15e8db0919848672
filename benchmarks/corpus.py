"""The commands over MultiWOZ's test split in JSON Lines, and over ten times as much."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import COMMAND, dialogues, process_cost, report, seconds
from convlab_msp import Tracker


def run() -> None:
    tracker, sample = Tracker.load(), dialogues()[:100]
    live = sum(len(dialogue.turns) for dialogue in sample) / seconds(list, map(tracker.track, sample))
    report("Live sessions, one after another", f"{live:.0f} turns a second")
    lines = "".join(json.dumps(dialogue.to_json()) + "\n" for dialogue in dialogues())
    with tempfile.TemporaryDirectory() as folder:
        data, page = Path(folder, "corpus.jsonl"), Path(folder, "report.html")
        commands = {
            "evaluate": ("evaluate", data),
            "track --json": ("track", data, "--json"),
            "evaluate --predictions --report": ("evaluate", data, "--predictions", data, "--report", page),
            "check": ("check", data),
        }
        for name, arguments in commands.items():
            for copies in (1, 10):
                data.write_text(lines * copies)
                turns = copies * sum(len(dialogue.turns) for dialogue in dialogues())
                time, memory = process_cost(*COMMAND, *arguments)
                figures = f"{turns / time:.0f} turns a second, {turns / time / live:.2f} times live, {memory:.0f} MB"
                report(f"{name}, {turns} turns", figures)
