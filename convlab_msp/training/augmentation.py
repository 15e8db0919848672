"""Variations on training dialogues. They work from the schema and the labels, so they serve any domain."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from allennlp.common import FromParams

from convlab_msp.dialogue import DONTCARE, Dialogue, Turn, new_labels
from convlab_msp.inventory import Inventory
from convlab_msp.schema import Slot
from convlab_msp.training import phrasing
from convlab_msp.values.times import CLOCK


@dataclass
class Augmentation(FromParams):
    """Each field is the share of dialogues that get that variation in an epoch."""

    new_values: float = 0.0
    """Names, numbers and times are replaced by invented or reworded ones, wherever they are said as labelled."""
    second_thoughts: float = 0.0
    """The dialogue ends early, with the user changing or withdrawing a wish."""
    asides: float = 0.0
    """A turn is put in that changes nothing."""
    short_endings: float = 0.0
    """Closing turns that change nothing and have no acts are left out, which saves time."""

    def prepare(self, inventory: Inventory, dialogues: Sequence[Dialogue]) -> None:
        self._schema = inventory.schema
        self._known: dict[tuple[str, str], list[str]] = {}
        for dialogue in dialogues:
            for _, key, label in new_labels(dialogue):
                self._known.setdefault(key, []).append(label.split("|")[0])

    def __call__(self, dialogue: Dialogue, rng: random.Random) -> Dialogue:
        turns = dialogue.turns
        if rng.random() < self.second_thoughts:
            turns = self._with_second_thought(dialogue, rng)
        if rng.random() < self.short_endings:
            while len(turns) > 1 and turns[-1].state == turns[-2].state and turns[-1].acts is None:
                turns = turns[:-1]
        if turns and rng.random() < self.asides:
            place = rng.randrange(len(turns)) + 1
            turns = (*turns[:place], Turn("", phrasing.aside(rng), turns[place - 1].state, ()), *turns[place:])
        if rng.random() < self.new_values:
            turns = self._with_new_values(turns, rng)
        return dialogue if turns == dialogue.turns else replace(dialogue, turns=turns)

    def _with_second_thought(self, dialogue: Dialogue, rng: random.Random) -> tuple[Turn, ...]:
        turns = dialogue.turns
        wishes = [
            (number, self._schema[key], label)
            for number, key, label in new_labels(dialogue)
            if key in self._schema
            and "|" not in label
            and (self._schema[key].yes_or_no or label.lower() in turns[number].user.lower())
        ]
        if not wishes:
            return turns
        number, slot, old = rng.choice(wishes)
        new = rng.choice(slot.values or self._known[slot.key])
        if slot.yes_or_no or new == old or rng.random() < 0.15:
            new, words = DONTCARE, phrasing.withdrawal(slot, rng)
        else:
            state = turns[number].state or {}
            rivals = [key for key in state if key != slot.key and key[0] == slot.domain and self._alike(key, slot)]
            words = phrasing.correction(slot, old, new, bool(rivals), rng)
        # It comes in the same breath, as the answer to the system's next turn, or beside the user's own answer.
        turn, following = turns[number], turns[number + 1 : number + 2]
        if following and rng.random() < 0.85:
            after, number = following[0], number + 1
            changed = {key for key, _ in (after.state or {}).items() ^ (turn.state or {}).items()}
            if rng.random() < 0.4 and all(key[0] == slot.domain and key != slot.key for key in changed):
                turn = after
            else:
                turn = Turn(after.system if rng.random() < 0.8 else "", "", turn.state)
        last = Turn(turn.system, f"{turn.user} {words}".strip(), (turn.state or {}) | {slot.key: new})
        return (*turns[:number], last)

    def _alike(self, key: tuple[str, str], slot: Slot) -> bool:
        """Whether a value alone could be taken for either slot's."""
        return key in self._schema and len(set(self._known.get(key, ())) & set(self._known[slot.key])) > 1

    def _with_new_values(self, turns: tuple[Turn, ...], rng: random.Random) -> tuple[Turn, ...]:
        text = " ".join(f"{turn.system} {turn.user}" for turn in turns).lower()
        labels = sorted(
            {(label, key) for turn in turns for key, label in (turn.state or {}).items() if key in self._schema}
        )
        kinds = Counter(label for label, _ in {(label, self._schema[key].kind) for label, key in labels})
        swaps: dict[str, tuple[str, str]] = {}
        for label, key in labels:
            kind = self._schema[key].kind
            if label == DONTCARE or kinds[label] > 1 or not re.search(_whole(label), text) or rng.random() < 0.3:
                continue
            if kind == "text":
                name = phrasing.invented_name(label, self._known[key], rng)
                swaps[label] = name, rng.choice((name, name.title()))
            elif kind == "number" and label.isdigit():
                swaps[label] = phrasing.other_number(rng)
            elif kind == "time" and CLOCK.fullmatch(label):
                swaps[label] = label, phrasing.spoken_time(label, rng)
        if not swaps:
            return turns
        words = {label.lower(): said for label, (_, said) in swaps.items()}
        pattern = re.compile("|".join(map(_whole, sorted(words, key=len, reverse=True))), re.IGNORECASE)

        def reworded(utterance: str) -> str:
            return pattern.sub(lambda match: words.get(match[0].lower(), match[0]), utterance)

        return tuple(
            replace(
                turn,
                system=reworded(turn.system),
                user=reworded(turn.user),
                state={key: swaps.get(label, (label,))[0] for key, label in (turn.state or {}).items()},
            )
            for turn in turns
        )


def _whole(label: str) -> str:
    """A pattern for a label that is not part of a longer word, number or time."""
    return rf"(?<![\w:])(?<!\d\.){re.escape(label.lower())}(?!\w|[:.]\d|\s?[ap]\.?m\b)"
