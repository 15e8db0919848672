"""Every command's options. Nothing heavy is imported here, so that `--help` answers at once."""

import argparse
from collections.abc import Callable
from pathlib import Path

from convlab_msp.limits import Limits

_DATA = "a file, folder or zip in any supported format, or a ConvLab data set's name such as multiwoz21"
_SPLIT = "train, validation (or dev, val), test or all; by default test, or all of a file that has no splits"


def _between(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not from {low} to {high}")
        return value

    return number


_COUNT = _between(int, 1, 10**9)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="convlab-msp", description="Dialogue state tracking with mentioned slot pools."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, model: bool = False, json: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        if model:
            added.add_argument(
                "--model", help="a saved tracker's folder or a model.tar.gz; by default the bundled tracker"
            )
        if json:
            added.add_argument("--json", action="store_true", help="print JSON and nothing else")
        return added

    def add_scoring(added: argparse.ArgumentParser) -> None:
        added.add_argument("data", metavar="DATA", help=_DATA)
        added.add_argument("--split", help=_SPLIT)
        added.add_argument("--synonyms", type=Path, metavar="FILE", help="match leniently, with a table like TripPy's")

    track = command("track", "track the conversations in a file, or those that you type", model=True, json=True)
    track.add_argument("file", nargs="?", metavar="FILE", help=f"{_DATA}; - for standard input")
    track.add_argument("--split", help="track one split only")

    evaluate = command("evaluate", "score a tracker, or another system's predictions", model=True, json=True)
    add_scoring(evaluate)
    evaluate.add_argument("--predictions", type=Path, metavar="FILE", help="score this file, in ConvLab's format")
    evaluate.add_argument("--save-predictions", type=Path, metavar="FILE", help="write predictions in ConvLab's format")
    evaluate.add_argument(
        "--report", type=Path, metavar="FILE.html", help="write tables, plots and the worst dialogues"
    )
    evaluate.add_argument("--details", action="store_true", help="print each slot, each turn and the inherit analysis")
    evaluate.add_argument("--schema", help="the relevant slots for the inherit analysis; by default the tracker's")
    evaluate.add_argument(
        "--invented-names",
        nargs="?",
        const="name,departure,destination",
        metavar="SLOTS",
        help="score again with these slots' values replaced by invented ones; by default %(const)s",
    )

    compare = command("compare", "compare runs on the same dialogues, with a paired bootstrap", json=True)
    add_scoring(compare)
    compare.add_argument("baseline", metavar="BASELINE", help="a predictions file, a tracker, or the word bundled")
    compare.add_argument("runs", nargs="+", metavar="RUN", help="the same; each is compared with the baseline")

    check = command("check", "say what is in a data set and what would go wrong in training", json=True)
    check.add_argument("data", nargs="+", metavar="DATA", help=f"{_DATA}; several files are taken as splits")
    check.add_argument("--schema", help="a schema file, or multiwoz; by default it is inferred as training would")

    init = command("init", "start a project: configs, pipelines, example data and .allennlp_plugins")
    init.add_argument("folder", type=Path, metavar="FOLDER")

    export = command("export", "turn a training archive into a saved tracker")
    export.add_argument("archive", type=Path, metavar="ARCHIVE")
    export.add_argument("folder", type=Path, metavar="FOLDER")
    export.add_argument("--int8", action="store_true", help="quantise the weights: a quarter of the size, and faster")

    simulate = command("simulate", "run a pipeline against ConvLab's user simulator", model=True, json=True)
    simulate.add_argument(
        "pipeline", metavar="PIPELINE", help="a pipeline file, or a shipped one's name such as msp_rule"
    )
    simulate.add_argument("--dialogues", type=_COUNT, default=500, metavar="N")
    simulate.add_argument("--seed", type=int, default=0, metavar="N")
    simulate.add_argument(
        "--text-noise", type=_between(float, 0, 1), metavar="RATE", help="misspell and drop the user's words"
    )
    simulate.add_argument(
        "--transcripts", type=Path, metavar="FILE", help="write each goal, turn and state as JSON Lines"
    )
    simulate.add_argument("--save-data", type=Path, metavar="FILE", help="write training data in the plain format")

    chat = command("chat", "talk to a whole pipeline in the terminal", model=True)
    chat.add_argument("pipeline", nargs="?", default="msp_rule", metavar="PIPELINE")

    serve = command("serve", "serve the HTTP API and the inspector page", model=True)
    serve.add_argument("--host", default="127.0.0.1")
    serve.add_argument("--port", type=_between(int, 0, 65535), default=8000, metavar="N")
    serve.add_argument("--max-sessions", type=_COUNT, default=Limits.sessions, metavar="N")
    serve.add_argument("--idle-seconds", type=_COUNT, default=Limits.idle_seconds, metavar="N")
    return parser
