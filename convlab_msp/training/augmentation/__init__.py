"""Variations on training dialogues. They work from the schema and the labels, so they serve any domain."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from allennlp.common import FromParams

from convlab_msp.dialogue import Dialogue
from convlab_msp.schema import Schema
from convlab_msp.training.augmentation import endings, rewording, turns
from convlab_msp.training.augmentation.known_values import KnownValues


@dataclass
class Augmentation(FromParams):
    """Each field is the share of dialogues that get that variation in an epoch. They apply in this order."""

    run_together: float = 0.0
    """Two of the user's turns become one."""
    references: float = 0.0
    """The dialogue ends early, with the user referring to another slot's value in place of saying one."""
    offers: float = 0.0
    """The dialogue ends early, with an offer that the user takes, refuses or picks from."""
    second_thoughts: float = 0.0
    """The dialogue ends early, with the user changing or withdrawing a wish."""
    short_endings: float = 0.0
    """Closing turns that change nothing and have no acts are left out, which saves time."""
    asides: float = 0.0
    """A turn is put in that changes nothing."""
    new_values: float = 0.0
    """Names, numbers and times are replaced by invented or reworded ones, wherever they are said as labelled."""
    careless_typing: float = 0.0
    """The user makes slips, and leaves out punctuation."""

    def prepare(self, schema: Schema, dialogues: Sequence[Dialogue]) -> None:
        self._known = KnownValues(schema, dialogues)

    def __call__(self, dialogue: Dialogue, rng: random.Random) -> Dialogue:
        for name in (field.name for field in fields(self)):
            if dialogue.turns and rng.random() < getattr(self, name):
                varied = _VARIATIONS[name](dialogue, self._known, rng)
                # An unchanged dialogue stays the same object, because its alignment is remembered.
                dialogue = dialogue if varied == dialogue.turns else replace(dialogue, turns=varied)
        return dialogue


_VARIATIONS = {
    "run_together": turns.run_together,
    "references": endings.reference,
    "offers": endings.offer,
    "second_thoughts": endings.second_thought,
    "short_endings": turns.short_ending,
    "asides": turns.aside,
    "new_values": rewording.new_values,
    "careless_typing": rewording.careless_typing,
}
