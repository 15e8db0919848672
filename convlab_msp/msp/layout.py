"""A window's tokens in the order that the encoder reads them, and the way between tokens and characters."""

from functools import cached_property

import numpy as np

from convlab_msp.dialogue import Span
from convlab_msp.msp.segments import (
    CLOSES,
    END,
    ID,
    LONGEST_VALUE,
    OPENS,
    SPEAKER,
    SPEAKERS,
    START,
    Window,
)
from convlab_msp.msp.settings import Settings
from convlab_msp.msp.tensors import Text


class Layout:
    """Turn-causal: whole segments, with positions restarting. History: one [CLS], then the latest tokens."""

    def __init__(self, window: Window, settings: Settings) -> None:
        self.window = window
        self._turn_causal = settings.turn_causal
        if settings.turn_causal:
            tables = [segment.table for segment in window]
        else:
            tables = [*(old.table[1 : old.spoken] for old in window[:-1]), window[-1].table[1:]]
        self.table = np.concatenate(tables)
        self.segments = np.repeat(np.arange(len(window)), [len(table) for table in tables])
        if not settings.turn_causal:
            self.table = np.concatenate([window[-1].table[:1], self.table[1 - settings.window :]])
            self.segments = np.concatenate([[len(window) - 1], self.segments[1 - settings.window :]])

    def text(self, decided: list[int], cached: int = 0) -> Text:
        """The network's input, as one row, for deciding those segments when `cached` tokens are already encoded."""
        now = np.array(decided, dtype=np.int64)
        positions, summaries = np.arange(cached, len(self.table)), np.zeros_like(now)
        if self._turn_causal:
            positions -= np.searchsorted(self.segments, self.segments[cached:])
            summaries = np.searchsorted(self.segments, now) - cached
        new = self.table[cached:]
        fields = new[:, ID], new[:, SPEAKER], positions, self.segments, summaries, now
        return Text(*(np.ascontiguousarray(field, dtype=np.int64)[None] for field in fields))

    def tokens_at(self, span: Span) -> tuple[int, int] | None:
        """The first and last token of the words that `span` touches, if they are in the window."""
        table = self.table
        touched = np.flatnonzero(
            (self._turns == span.turn)
            & (table[:, SPEAKER] == SPEAKERS.index(span.speaker))
            & (table[:, END] > span.start)
            & (table[:, START] < span.end)
        )
        if not len(touched):
            return None
        first, last = int(touched[0]), int(touched[-1])
        while first > 0 and not table[first, OPENS]:
            first -= 1
        while last + 1 < len(table) and not table[last, CLOSES]:
            last += 1
        return first, last

    def best_span(self, start: np.ndarray, end: np.ndarray) -> tuple[int, int]:
        """The first and last token of the likeliest run of whole words within one utterance."""
        start = np.where(self.table[: len(start), OPENS], start, -np.inf)
        end = np.where(self.table[: len(end), CLOSES], end, -np.inf)
        utterances = 2 * self.segments + self.table[:, SPEAKER]
        first, last = int(start.argmax()), int(end.argmax())
        if 0 <= last - first < LONGEST_VALUE and utterances[first] == utterances[last]:
            return first, last
        lasts = np.minimum(np.arange(len(start))[:, None] + np.arange(LONGEST_VALUE), len(start) - 1)
        scores = np.where(utterances[lasts] == utterances[: len(start), None], start[:, None] + end[lasts], -np.inf)
        first, length = divmod(int(scores.argmax()), LONGEST_VALUE)
        return first, int(lasts[first, length])

    def passage_at(self, token: int) -> tuple[Span, str]:
        """The part of an utterance that holds a token, and its text."""
        passage = self.window[self.segments[token]].passage
        speaker = int(self.table[token, SPEAKER])
        text, offset = (passage.user, passage.user_offset) if speaker else (passage.system, passage.system_offset)
        return Span(passage.turn, SPEAKERS[speaker], offset, offset + len(text)), text

    @cached_property
    def _turns(self) -> np.ndarray:
        return np.array([segment.passage.turn for segment in self.window])[self.segments]
