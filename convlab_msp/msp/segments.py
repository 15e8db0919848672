"""Turns as tokens. A turn is one segment, `[CLS] system [SEP] user [SEP]`, or several if it is very long."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from convlab_msp.dialogue import State
from convlab_msp.msp.settings import Settings

SPEAKERS = ("system", "user")
LONGEST_SEGMENT = 160
LONGEST_VALUE = 24

# The columns of a segment's table. OPENS and CLOSES mark the first and last piece of each word that was said.
ID, SPEAKER, START, END, OPENS, CLOSES = range(6)


class Passage(NamedTuple):
    """A segment's text. The two offsets say where its parts begin in their utterances."""

    turn: int
    system: str
    user: str
    system_offset: int = 0
    user_offset: int = 0
    state: str = ""


@dataclass(frozen=True)
class Segment:
    passage: Passage
    table: np.ndarray = field(repr=False)
    """One row a token. The rows from `spoken` on are the last state written out, for the full-state strategy."""
    spoken: int
    user_speaks: bool
    """Whether the user's side has a word that the encoder knows. Without one there is nothing to decide."""

    def __len__(self) -> int:
        return len(self.table)


Window = tuple[Segment, ...]


class Segmenter:
    def __init__(self, tokenizer: Tokenizer, settings: Settings) -> None:
        self.tokenizer = tokenizer
        self.settings = settings
        self._longest = min(LONGEST_SEGMENT, settings.window) if settings.turn_causal else settings.window
        self._cls, self._sep, self._unknown = map(tokenizer.token_to_id, ("[CLS]", "[SEP]", "[UNK]"))
        self.pieces = lru_cache(maxsize=4096)(self._pieces)

    def split(self, turn: int, system: str, user: str) -> list[Segment]:
        """A turn's segments. None of its text is left out, and a turn without text has none."""
        rows = self._rows(system, 0, 0), self._rows(user, 1, 0)
        if len(rows[0]) + len(rows[1]) + 3 <= self._longest:
            return [self._assemble(Passage(turn, system, user), *rows)] if any(rows) else []
        room = (self._longest - 3) // 2
        system_parts, user_parts = _parts(system, rows[0], room), _parts(user, rows[1], room)
        # The system's last words share a segment with the user's first, which may answer them.
        system_parts, user_parts = (
            system_parts + [(0, "")] * (len(user_parts) - 1),
            [(0, "")] * (len(system_parts) - 1) + user_parts,
        )
        return [
            self.segment(Passage(turn, said[1], answered[1], said[0], answered[0]))
            for said, answered in zip(system_parts, user_parts, strict=True)
        ]

    def segment(self, passage: Passage) -> Segment:
        system = self._rows(passage.system, 0, passage.system_offset)
        return self._assemble(passage, system, self._rows(passage.user, 1, passage.user_offset))

    def beside(self, segment: Segment, state: State) -> Segment:
        """The segment as the strategy reads it after `state`."""
        if self.settings.strategy != "full_state":
            return segment
        domains = groupby(sorted(state), key=lambda key: key[0])
        written = " ; ".join(
            " ".join([domain, *(f"{key[1]} {state[key]}" for key in keys)]) for domain, keys in domains
        )
        return self.segment(segment.passage._replace(state=written))

    def slide(self, window: Window, segment: Segment) -> Window:
        """The window with `segment` added, and with its oldest segments dropped if it is full."""
        size = self.settings.window
        if not self.settings.turn_causal:
            while window and sum(old.spoken - 1 for old in window[1:]) + len(segment) >= size:
                window = window[1:]
        elif sum(map(len, window)) + len(segment) > size:
            # Dropping anything means encoding the rest again, so half goes at once.
            while sum(map(len, window)) > min(size // 2, size - len(segment)):
                window = window[1:]
        return (*window, segment)

    def _pieces(self, value: str) -> list[int]:
        return [row[ID] for row in self._rows(value, 0, 0)[:LONGEST_VALUE]] or [self._unknown]

    def _rows(self, text: str, speaker: int, offset: int) -> list[tuple[int, ...]]:
        if not text:
            return []
        # A lone surrogate, as left by half an emoji, is no text to the tokenizer.
        tokens = self.tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False)
        words = [None, *tokens.word_ids, None]
        return [
            (piece, speaker, offset + start, offset + end, before != word, word != after)
            for piece, (start, end), before, word, after in zip(
                tokens.ids, tokens.offsets, words, words[1:], words[2:], strict=False
            )
        ]

    def _assemble(self, passage: Passage, system: list[tuple[int, ...]], user: list[tuple[int, ...]]) -> Segment:
        rows = [_marker(self._cls, 0), *system, _marker(self._sep, 0), *user, _marker(self._sep, 1)][: self._longest]
        spoken = len(rows)
        if passage.state:
            rows += [_marker(row[ID], 0) for row in self._rows(passage.state, 0, 0)]
        table = np.array(rows[: self.settings.window], dtype=np.int64)
        return Segment(passage, table, spoken, any(row[ID] != self._unknown for row in user))


def _marker(piece: int, speaker: int) -> tuple[int, ...]:
    return piece, speaker, 0, 0, False, False


def _parts(text: str, rows: list[tuple[int, ...]], room: int) -> list[tuple[int, str]]:
    """Offsets and texts of parts with at most `room` tokens, cut between sentences where that is possible."""
    parts, first = [], 0
    while first < len(rows):
        stop = min(first + room, len(rows))
        if stop < len(rows):
            cuts = [i for i in range(stop, first, -1) if rows[i][OPENS]]
            spaced = [i for i in cuts if rows[i - 1][END] < rows[i][START]]
            sentences = [i for i in spaced if text[rows[i - 1][END] - 1] in ".!?"]
            stop = (sentences or spaced or cuts or [stop])[0]
        parts.append((rows[first][START], text[rows[first][START] : rows[stop - 1][END]]))
        first = stop
    return parts or [(0, "")]
