"""Dialogues as training rows. A row is one window, exactly as a live session would hold it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from convlab_msp.dialogue import DONTCARE, Dialogue, State
from convlab_msp.msp.layout import Layout
from convlab_msp.msp.model import MSP
from convlab_msp.msp.pool import Memory, Mention, Moment
from convlab_msp.msp.segments import Window
from convlab_msp.msp.tensors import Text, rounded_up

Arrays = TypeVar("Arrays", bound=NamedTuple)


class Asked(NamedTuple):
    """A turn that a row decides: its number, and the moment before it according to the labels."""

    turn: int
    moment: Moment

    @property
    def segment(self) -> int:
        """Its place in the window."""
        return self.moment.now - self.moment.oldest


@dataclass(frozen=True)
class Row:
    dialogue: Dialogue
    layout: Layout
    asked: list[Asked]

    @property
    def text(self) -> Text:
        return self.layout.text([asked.segment for asked in self.asked])


def rows_of(dialogue: Dialogue, msp: MSP, first_turn: int = 0) -> Iterator[Row]:
    """Turn-causal: one row, and another each time the window fills. History: one row a turn.

    The turns before `first_turn` leave their values in the memory and nothing in the window.
    """
    window: Window = ()
    memory: Memory = {}
    asked: list[Asked] = []
    count = 0
    for number, turn in enumerate(dialogue.turns):
        segments = msp.segmenter.split(number, turn.system, turn.user)
        for segment in segments if number >= first_turn else ():
            state = {key: mention.value for key, mention in memory.items()}
            slid = msp.segmenter.slide(window, msp.segmenter.beside(segment, state))
            if asked and (len(slid) <= len(window) or not msp.settings.turn_causal):
                yield Row(dialogue, Layout(window, msp.settings), asked)
                asked = []
            window = slid
        count += len(segments)
        if turn.state is not None:
            if number >= first_turn and segments and segments[-1].user_speaks:
                asked.append(Asked(number, Moment(memory, count - 1, count - len(window))))
            memory = _labelled_memory(turn.state, memory, count - 1, msp)
    if asked:
        yield Row(dialogue, Layout(window, msp.settings), asked)


def spelt(label: str, key: tuple[str, str], msp: MSP) -> str:
    """The value that the tracker would give for a label's words."""
    value = label.split("|")[0]
    return value if value == DONTCARE or msp.schema[key].kind != "text" else msp.inventory.speller.spell(key, value)


def _labelled_memory(state: State, last: Memory, now: int, msp: MSP) -> Memory:
    values = {key: spelt(label, key, msp) for key, label in state.items() if key in msp.schema}
    return {
        key: last[key] if key in last and last[key].value == value else Mention(value, now)
        for key, value in values.items()
    }


def stacked(rows: Sequence[Arrays], padding: Arrays, by_token: Collection[str] = ()) -> Arrays:
    """Rows of named arrays as one batch, each field padded on every axis with its value in `padding`.

    The last axis of the fields named in `by_token` is rounded up.
    """
    fields = []
    for arrays, (name, fill) in zip(zip(*rows, strict=True), padding._asdict().items(), strict=True):
        shape = np.max([array.shape[1:] for array in arrays], axis=0)
        if name in by_token:
            shape[-1] = rounded_up(shape[-1])
        batch = np.full((len(arrays), *shape), fill, dtype=arrays[0].dtype)
        for number, array in enumerate(arrays):
            batch[number, ...][tuple(map(slice, array.shape[1:]))] = array[0]
        fields.append(batch)
    return padding._make(fields)
