"""A window's tokens in the order that the encoder reads them, and the way between tokens and characters."""

from collections.abc import Iterator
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

_MOST_SPANS = 8


class Layout:
    """Turn-causal: whole segments, with positions restarting. History: one [CLS], then the utterances from the latest
    back, as in Heck et al. (2020), so that [CLS] finds what was just said in the same place at every turn."""

    def __init__(self, window: Window, settings: Settings) -> None:
        self.window = window
        self._turn_causal = settings.turn_causal
        if settings.turn_causal:
            tables = [segment.table for segment in window]
        else:
            tables = [*(old.table[1 : old.spoken] for old in window[:-1]), window[-1].table]
        self.table = np.concatenate(tables)
        self.segments = np.repeat(np.arange(len(window)), [len(table) for table in tables])
        if not settings.turn_causal:
            lateness = 2 * self.segments + self.table[:, SPEAKER]
            lateness[-len(window[-1])] = 2 * len(window)
            order = np.argsort(-lateness, kind="stable")[: settings.window]
            self.table, self.segments = self.table[order], self.segments[order]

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

    def likely_spans(self, start: np.ndarray, end: np.ndarray, margin: float) -> Iterator[tuple[int, int]]:
        """The first and last token of each run of whole words in one utterance whose score is within `margin` of the
        best, from the best down."""
        start = np.where(self.table[:, OPENS], start, -np.inf)
        end = np.where(self.table[:, CLOSES], end, -np.inf)
        utterances = 2 * self.segments + self.table[:, SPEAKER]
        first, last = int(start.argmax()), int(end.argmax())
        if 0 <= last - first < LONGEST_VALUE and utterances[first] == utterances[last]:
            yield first, last  # Nearly always the best, and the only one that is asked for.
        lasts = np.minimum(np.arange(len(start))[:, None] + np.arange(LONGEST_VALUE), len(start) - 1)
        scores = np.where(utterances[lasts] == utterances[:, None], start[:, None] + end[lasts], -np.inf).ravel()
        close = np.flatnonzero(scores >= scores.max() - margin)
        for place in close[np.argsort(-scores[close], kind="stable")][:_MOST_SPANS].tolist():
            yield place // LONGEST_VALUE, int(lasts.flat[place])

    def passage_at(self, token: int) -> tuple[Span, str]:
        """The part of an utterance that holds a token, and its text."""
        passage = self.window[self.segments[token]].passage
        speaker = int(self.table[token, SPEAKER])
        text, offset = (passage.user, passage.user_offset) if speaker else (passage.system, passage.system_offset)
        return Span(passage.turn, SPEAKERS[speaker], offset, offset + len(text)), text

    @cached_property
    def _turns(self) -> np.ndarray:
        return np.array([segment.passage.turn for segment in self.window])[self.segments]
