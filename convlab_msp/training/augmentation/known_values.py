"""What augmentation knows of each slot from the training labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from convlab_msp.dialogue import DONTCARE, Dialogue, SlotKey, new_labels
from convlab_msp.schema import Schema, Slot
from convlab_msp.training.augmentation.wordings import Wordings
from convlab_msp.values.matching import whole_phrases


class KnownValues:
    def __init__(self, schema: Schema, dialogues: Sequence[Dialogue]) -> None:
        self.schema = schema
        self.labels: dict[SlotKey, list[str]] = defaultdict(list)
        """With repeats, so that a random choice follows the data."""
        offers: Counter[SlotKey] = Counter()
        for dialogue in dialogues:
            for number, key, label in new_labels(dialogue):
                if key in schema:
                    self.labels[key].append(label.split("|")[0])
                    turn = dialogue.turns[number]
                    offers[key] += label.lower() in turn.system.lower() and label.lower() not in turn.user.lower()
        self.wordings = Wordings(dialogues)
        waived = Counter(
            key
            for d in dialogues
            for turn in d.turns[-1:]
            for key, label in (turn.state or {}).items()
            if label == DONTCARE
        )
        self.optional = {
            key for key, labels in self.labels.items() if waived[key] >= 0.01 * len(labels) or schema[key].yes_or_no
        }
        """The slots that people may have no preference about."""
        texts = [key for key in self.labels if schema[key].kind == "text"]
        self.numeric = {key for key in texts if sum(map(_has_digit, self.labels[key])) > 0.3 * len(self.labels[key])}
        self.offered = {key for key in texts if offers[key] >= 0.1 * len(self.labels[key])}
        """The slots whose values the system often says first."""
        counts = Counter((label.lower(), key) for key in texts if key in self.offered for label in self.labels[key])
        self.names = {name: key for (name, key), count in counts.items() if count >= 3 and len(name) >= 6}
        self.any_name = whole_phrases(self.names) if self.names else re.compile("(?!)")

        self._distinct = {key: set(self.labels[key]) for key in schema.index}
        self.rivals = {slot.key: self._rivals(slot) for slot in schema.slots}
        """The slots of the same domain that take much the same values."""
        self.tags = {
            key: self.wordings.tags(key, rivals, bare=not rivals and schema[key].kind != "number")
            for key, rivals in self.rivals.items()
        }
        unrivalled = sorted(key for key in self.offered if not self.rivals[key])
        self.name_slots = {
            max(keys, key=lambda key: len(self._distinct[key])) for _, keys in groupby(unrivalled, lambda key: key[0])
        }
        """The slots that hold the thing itself, not a feature: in each domain, the offered one with the most values."""

    def _rivals(self, slot: Slot) -> list[SlotKey]:
        labels = [label for label in self.labels[slot.key] if label != DONTCARE]
        others = (key for key in self.schema.index if key[0] == slot.domain and key != slot.key)
        return [key for key in others if sum(label in self._distinct[key] for label in labels) > 0.5 * len(labels)]

    def alike(self, key: SlotKey, slot: Slot) -> bool:
        """Whether a value alone could be taken for either slot's."""
        return key != slot.key and key in self.schema and len(self._distinct[key] & self._distinct[slot.key]) > 1

    def choices_beside(self, key: SlotKey) -> list[str]:
        """Values of the domain's other slots, such as areas, which a name may contain."""
        few = (
            labels[:200] for other, labels in self.labels.items() if other[0] == key[0] and other not in self.offered
        )
        return [value for values in few for value in values if value.isalpha() and len(value) > 3]


def _has_digit(label: str) -> bool:
    return any(map(str.isdigit, label))
