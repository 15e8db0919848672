"""Dialogues whose names no tracker has seen: a check of whether it reads them or remembers them."""

import random
from collections.abc import Collection
from dataclasses import dataclass, replace

from convlab_msp.dialogue import Dialogue, new_labels
from convlab_msp.values.matching import whole_phrases
from convlab_msp.values.renaming import renamed

# Training invents names too, but from other parts.
_ONSETS = "b bl br c ch d dr f fl g gr h k l m n p pr r s sh st t tr v w".split()
_RHYMES = "ab ack ad am ap ash ed eg ell em ent ess ib ick id ill im int ob ock od om op osh ub uck ud um ust".split()
_ENDINGS = "a ia o ings ow ery field worth stead bury combe dale".split()


@dataclass
class NameInventor:
    """Replaces the values of the slots with these names, in the text and the labels, and counts them."""

    slots: Collection[str]
    names: int = 0
    replaced: int = 0

    def __call__(self, dialogue: Dialogue) -> Dialogue:
        rng = random.Random(dialogue.id)
        first_turns: dict[str, int] = {}
        for number, (_, slot), label in new_labels(dialogue):
            if slot in self.slots:
                first_turns.setdefault(label, number)
        invented: dict[str, str] = {}
        swaps: dict[str, tuple[str, str]] = {}
        for label, first in first_turns.items():
            name = label.lower().removeprefix("the ")
            said = " ".join(f"{turn.system} {turn.user}" for turn in dialogue.turns[: first + 1])
            # A name that is said only in other words stays, since nothing would tell a tracker the new one.
            if whole_phrases([name]).search(said):
                new = invented.setdefault(name, _like(name, rng))
                swaps |= dict.fromkeys((label, name), (new, new.title()))
                self.replaced += 1
        self.names += len(first_turns)
        return replace(dialogue, turns=renamed(dialogue.turns, swaps))


def _like(name: str, rng: random.Random) -> str:
    """One or two invented words. A name of several keeps its last, which mostly says what kind of place it is."""
    words = name.split()
    kept = words[1:][-1:]
    count = min(len(words) - len(kept), 2)
    return " ".join([*("".join(map(rng.choice, (_ONSETS, _RHYMES, _ENDINGS))) for _ in range(count)), *kept])
