"""Typed transcripts: lines that begin `User:` or `System:`, with `---` between dialogues."""

import re
from collections.abc import Iterable, Iterator

from convlab_msp.corpora.fields import Utterance, paired, speaker_named
from convlab_msp.dialogue import Turn
from convlab_msp.errors import InputError

_NAMED = re.compile(r"[*_]*([^\W\d_]+)[*_]*\s*[:：][*_]*\s*(.*)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_BREAK = re.compile(r"-{3,}|={3,}")
_HINT = "begin each turn with 'User:' or 'System:'"


def read_dialogues(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[Turn, ...]]:
    """Each dialogue's turns, from numbered lines. A line that names no speaker goes on with the last one, and a
    dialogue may have one such line above it, as its title."""
    utterances: list[Utterance] = []
    title_at = None
    for number, line in lines:
        line = _COLOUR.sub("", line).strip()
        if not line or line.startswith("# "):
            continue
        named = _NAMED.fullmatch(line)
        if _BREAK.fullmatch(line):
            yield from filter(None, [paired(utterances)])
            utterances = []
        elif named and (speaker := speaker_named(named[1])):
            utterances.append(Utterance(speaker, named[2]))
            title_at = None
        elif named and not named[2].startswith("//"):
            raise InputError(f"line {number}: '{named[1]}' is not a speaker; {_HINT}")
        elif utterances:
            utterances.append(utterances[-1]._replace(text=line))
        elif title_at:
            break
        else:
            title_at = number
    if title_at:
        raise InputError(f"line {title_at}: this is neither JSON nor a transcript; {_HINT}")
    yield from filter(None, [paired(utterances)])
