"""Typed transcripts: lines that begin `User:` or `System:`, with `---` between dialogues."""

import re
from collections.abc import Iterable, Iterator

from convlab_msp.corpora.fields import Utterance, paired, speaker_named
from convlab_msp.dialogue import Turn
from convlab_msp.errors import InputError

_SPOKEN = re.compile(r"[*_]*(?P<name>[^\W\d]+)[*_]*\s*[:：](?![\d/])[*_]*\s*(?P<text>.*)|(?P<known>\w+):(?P<rest>.*)")
_BREAK = re.compile(r"-{3,}|={3,}")
_HINT = "begin each turn with 'User:' or 'System:'"


def read_dialogues(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[Turn, ...]]:
    """Each dialogue's turns, from numbered lines. A line that names no speaker goes on with the last one."""
    utterances: list[Utterance] = []
    title: tuple[int, str] | None = None
    any_spoken = False
    for number, line in lines:
        line = line.strip()
        match = _SPOKEN.fullmatch(line)
        speaker = speaker_named(match["name"] or match["known"]) if match else None
        if not line or line.startswith("# "):
            continue
        if _BREAK.fullmatch(line):
            yield from filter(None, [paired(utterances)])
            utterances = []
        elif match and speaker:
            utterances.append(Utterance(speaker, match["text"] or match["rest"] or ""))
            any_spoken = True
        elif not utterances and not title:
            title = number, line
        elif match and match["name"]:
            raise InputError(f"line {number}: '{match['name']}' is not a speaker; {_HINT}")
        elif utterances:
            utterances.append(utterances[-1]._replace(text=line))
        else:
            raise InputError(f"line {number}: this is neither JSON nor a transcript; {_HINT}")
        if title and title[0] == number and match and match["name"]:
            raise InputError(f"line {number}: '{match['name']}' is not a speaker; {_HINT}")
    if title and not any_spoken:
        raise InputError(f"line {title[0]}: this is neither JSON nor a transcript; {_HINT}")
    yield from filter(None, [paired(utterances)])
