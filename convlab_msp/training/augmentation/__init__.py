"""Variations on training dialogues. They work from the schema and the labels, so they serve any domain."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from allennlp.common import FromParams

from convlab_msp.dialogue import Dialogue, Turn
from convlab_msp.schema import Schema
from convlab_msp.training.augmentation import endings, rewording, turns
from convlab_msp.training.augmentation.drills import drill
from convlab_msp.training.augmentation.known_values import KnownValues

Variation = Callable[[Dialogue, KnownValues, random.Random], tuple[Turn, ...]]


def _share(variation: Variation, in_drills: float = 0.0) -> Any:
    return field(default=0.0, metadata={"variation": variation, "in_drills": in_drills})


@dataclass
class Augmentation(FromParams):
    """Each field is the share of dialogues that get that variation in an epoch. They apply in this order."""

    run_together: float = _share(turns.run_together)
    """Two of the user's turns become one."""
    references: float = _share(endings.reference, in_drills=0.6)
    """The dialogue ends early, with the user referring to another slot's value in place of saying one."""
    offers: float = _share(endings.offer)
    """The dialogue ends early, with an offer that the user takes, refuses or picks from."""
    second_thoughts: float = _share(endings.second_thought)
    """The dialogue ends early, with the user changing or withdrawing a wish."""
    contrasts: float = _share(rewording.contrast, in_drills=0.15)
    """Beside a value the user says one that they do not want, or said by mistake."""
    short_endings: float = _share(turns.short_ending)
    """Closing turns that change nothing and have no acts are left out, which saves time."""
    asides: float = _share(turns.aside, in_drills=0.1)
    """A turn is put in that changes nothing."""
    new_values: float = _share(rewording.new_values, in_drills=0.5)
    """Names, numbers and times are replaced by invented or reworded ones, wherever they are said as labelled."""
    other_words: float = _share(rewording.other_words, in_drills=0.45)
    """The user says a count otherwise ("a week", "my wife and I"), or cuts a categorical value short ("thurs")."""
    careless_typing: float = _share(rewording.careless_typing, in_drills=0.3)
    """The user makes slips, and leaves out punctuation."""
    drills: float = 0.0
    """The dialogue's beginning, or its wishes in brief, is used again, before changes of mind, offers and answers."""

    def prepare(self, schema: Schema, dialogues: Sequence[Dialogue]) -> None:
        self._known = KnownValues(schema, dialogues)

    def __call__(self, dialogue: Dialogue, rng: random.Random) -> list[Dialogue]:
        """The dialogue for one epoch, and its drills."""
        varied = [self._varied(dialogue, False, rng)]
        for _ in range(int(self.drills + rng.random())):
            if drilled := drill(dialogue, self._known, rng):
                varied.append(self._varied(replace(dialogue, turns=drilled), True, rng))
        return varied

    def _varied(self, dialogue: Dialogue, is_drill: bool, rng: random.Random) -> Dialogue:
        for setting in (setting for setting in fields(self) if setting.metadata):
            share = getattr(self, setting.name)
            # Drills are cheap, so they take more of the variations that are turned on.
            share = setting.metadata["in_drills"] * bool(share) if is_drill else share
            if dialogue.turns and rng.random() < share:
                varied = setting.metadata["variation"](dialogue, self._known, rng)
                # An unchanged dialogue stays the same object, because its alignment is remembered.
                dialogue = dialogue if varied == dialogue.turns else replace(dialogue, turns=varied)
        return dialogue
