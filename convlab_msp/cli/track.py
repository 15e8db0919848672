"""`convlab-msp track`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from io import BufferedReader
from typing import cast

from convlab_msp.changes import Change, SlotSource, TrackedTurn, as_labelled
from convlab_msp.cli.terminal import printable, typed_lines
from convlab_msp.corpora.fields import speaker_named
from convlab_msp.corpora.files import STANDARD_INPUT, reading
from convlab_msp.corpora.reading import ALL, read_dialogues
from convlab_msp.dialogue import Dialogue, Turn, flatten
from convlab_msp.errors import at
from convlab_msp.tracker import Tracker, usable_cores

_HELP = "Type what the user says, or 'System: ...' for the system. /new starts again, and /quit ends."


def run(arguments: Namespace) -> None:
    if arguments.file is None and not _input_is_a_file():
        with at("standard input"), reading():
            return _prompt(Tracker.load(arguments.model), arguments.json)
    tracker = Tracker.load(arguments.model, threads=1)
    dialogues = read_dialogues(arguments.file or STANDARD_INPUT, arguments.split or ALL)
    for dialogue, tracked in tracker.track_all(dialogues, usable_cores()):
        if arguments.json:
            print(json.dumps(as_labelled(dialogue, tracked).to_json()))
            continue
        print(f"Dialogue {printable(dialogue.id)}")
        for turn, result in zip(dialogue.turns, tracked, strict=True):
            _print([*([f"System: {turn.system}"] if turn.system else []), f"User:   {turn.user}", *describe(result)])
        _print([*map(_state_line, tracked[-1:]), ""])


def _input_is_a_file() -> bool:
    """Piped input is a file unless it begins with bare words, which are taken as typed at the prompt."""
    if sys.stdin.isatty():
        return False
    start = cast(BufferedReader, sys.stdin.buffer).peek().decode("utf-8-sig", errors="replace").lstrip()
    names = (line.partition(":")[0] for line in start.splitlines() if ":" in line)
    return start[:1] in ("{", "[", "#", "") or "user" in map(speaker_named, names)


def _prompt(tracker: Tracker, as_json: bool) -> None:
    if sys.stdin.isatty():
        print(_HELP, file=sys.stderr)
    lines, number, more = typed_lines("> "), 0, True
    while more:
        session, turns, tracked, system, more = tracker.session(), [], [], "", False
        for line in lines:
            if more := line == "/new":
                break
            name, colon, said = line.partition(":")
            speaker = speaker_named(name) if colon else None
            if speaker == "system":
                system = f"{system} {said.strip()}".strip()
                continue
            turns.append(Turn(system, said.strip() if speaker else line))
            tracked.append(session.update(system=system, user=turns[-1].user))
            system = ""
            if not as_json:
                _print([*describe(tracked[-1]), _state_line(tracked[-1])])
        if as_json and turns:
            number += 1
            print(json.dumps(as_labelled(Dialogue(str(number), tuple(turns)), tracked).to_json()))


def describe(turn: TrackedTurn) -> Iterator[str]:
    for change in turn.changes:
        was = f" (was {change.old})" if change.old else ""
        basis = f"[{_source(change)}{change.confidence:.0%}]"
        yield f"    {change.domain}/{change.slot} = {change.new or '(empty)'}{was}   {basis}"
    for domain, slots in turn.requests.items():
        yield f"    asks for {domain}: {', '.join(slots)}"


def _source(change: Change) -> str:
    source = change.source
    if isinstance(source, SlotSource):
        return f"inherited from {source.domain}/{source.slot}, "
    if source is None:
        return ""
    words = source.text if len(source.text) <= 40 else source.text[:37] + "..."
    return f'from "{words}", {source.speaker}, turn {source.turn + 1}, '


def _state_line(turn: TrackedTurn) -> str:
    return "State:  " + (
        "; ".join(f"{'/'.join(key)} = {value}" for key, value in flatten(turn.state).items()) or "(empty)"
    )


def _print(lines: Iterable[str]) -> None:
    print("\n".join(map(printable, lines)), flush=True)
