"""Variations that join, add or drop whole turns."""

import random

from convlab_msp.dialogue import Dialogue, Turn
from convlab_msp.training.augmentation import phrasing
from convlab_msp.training.augmentation.known_values import KnownValues
from convlab_msp.training.augmentation.moves import in_one_breath


def run_together(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns = dialogue.turns
    places = [number for number in range(1, len(turns)) if _stands_alone(turns[number - 1], turns[number])]
    if not places:
        return turns
    number = rng.choice(places)
    # What follows may refer to the system's dropped words, so the dialogue ends here.
    return (*turns[: number - 1], in_one_breath(turns[number - 1], turns[number]))


def _stands_alone(last: Turn, turn: Turn) -> bool:
    """Whether the user asks or wishes for something, and says every new value in so many words."""
    new = (turn.state or {}).items() - (last.state or {}).items()
    asks = any(act.intent == "request" for act in turn.acts or ())
    return bool(new or asks) and all(label.lower() in turn.user.lower() for _, label in new)


def short_ending(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns = dialogue.turns
    while len(turns) > 1 and turns[-1].state == turns[-2].state and turns[-1].acts is None:
        turns = turns[:-1]
    return turns


def aside(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns = dialogue.turns
    place = rng.randrange(len(turns)) + 1
    return (*turns[:place], Turn("", phrasing.aside(rng), turns[place - 1].state, ()), *turns[place:])
