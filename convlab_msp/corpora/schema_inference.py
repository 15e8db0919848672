"""A schema worked out from labelled dialogues."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from convlab_msp.dialogue import Dialogue, SlotKey, new_labels
from convlab_msp.errors import InputError
from convlab_msp.schema import Schema, Slot
from convlab_msp.values.matching import skeleton, squash
from convlab_msp.values.times import CLOCK

MOST_CHOICES = 12
_MOST_WORDS = 2


def infer_schema(dialogues: Iterable[Dialogue], held_out: Iterable[Dialogue] = ()) -> Schema:
    """`held_out` dialogues add no slots or values. They only show which slots take values that `dialogues` lack."""
    values: dict[SlotKey, Counter[str]] = defaultdict(Counter)
    sources: dict[SlotKey, Counter[SlotKey]] = defaultdict(Counter)
    unsaid: Counter[SlotKey] = Counter()
    usual: dict[tuple[SlotKey, str], str] = {}  # Labels that the scorer takes for the same are one value.
    for dialogue in dialogues:
        for turn in dialogue.turns:
            values.update({key: values[key] for key in turn.state or ()})
        for number, key, label in new_labels(dialogue):
            spellings = label.split("|")
            values[key][usual.setdefault((key, squash(spellings[0])), spellings[0])] += 1
            said = skeleton(f"{dialogue.turns[number].system} {dialogue.turns[number].user}")
            if not any(skeleton(spelling) in said for spelling in spellings):
                last = (number and dialogue.turns[number - 1].state) or {}
                lenders = [other for other, value in last.items() if value == label and other != key]
                sources[key].update(lenders)
                unsaid[key] += not lenders
    if not values:
        raise InputError("no turn has a filled slot in its 'state', so there is nothing to learn")
    new: dict[SlotKey, list[bool]] = defaultdict(list)
    for _, key, label in (labelled for dialogue in held_out for labelled in new_labels(dialogue)):
        new[key].append((key, squash(label.split("|")[0])) not in usual)
    growing = {key for key, each in new.items() if sum(each) > max(1, 0.05 * len(each))}
    return Schema(tuple(_slot(key, values[key], unsaid[key], sources[key], key in growing) for key in sorted(values)))


def _slot(key: SlotKey, values: Counter[str], unsaid: int, sources: Counter[SlotKey], growing: bool) -> Slot:
    total = sum(values.values())
    inherits_from = tuple(sorted(source for source, count in sources.items() if count >= max(3, 0.02 * total)))
    commonest = tuple(sorted(value for value, _ in values.most_common(MOST_CHOICES)))
    if sum(count for value, count in values.items() if CLOCK.fullmatch(value)) > 0.9 * total:
        return Slot(*key, "time", inherits_from=inherits_from)
    if sum(count for value, count in values.items() if value.isdigit()) > 0.9 * total:
        return Slot(*key, "number", commonest, inherits_from)
    # The share of values seen only once estimates how often a new one will come (Good and Turing).
    closed = total > 0 and sum(count == 1 for count in values.values()) <= 0.02 * total
    # A few long values, such as this week's films, are a sample of names and not a list of options.
    wordy = sum(len(value.split()) * count for value, count in values.items()) > _MOST_WORDS * total
    if (closed and len(values) <= MOST_CHOICES and not growing and not wordy) or unsaid > 0.5 * total:
        slot = Slot(*key, "categorical", tuple(sorted(values)))
        # Two answers of "yes" agree by chance, not by inheritance.
        return slot if slot.yes_or_no else Slot(*key, slot.kind, slot.values, inherits_from)
    return Slot(*key, "text", inherits_from=inherits_from)
