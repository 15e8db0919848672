"""Variations that keep every turn, and change how it is said."""

import random
import re
import string
from collections import Counter
from dataclasses import replace

from convlab_msp.dialogue import DONTCARE, Dialogue, Turn, new_labels
from convlab_msp.schema import Slot
from convlab_msp.training.augmentation import inventing, phrases, phrasing
from convlab_msp.training.augmentation.known_values import KnownValues
from convlab_msp.values.matching import whole_phrases
from convlab_msp.values.numbers import in_words
from convlab_msp.values.renaming import renamed
from convlab_msp.values.times import CLOCK

_SHORTHAND = {
    "please": "pls", "you": "u", "people": "ppl", "thanks": "thx", "and": "n", "with": "w/", "about": "abt",
    "are": "r", "want to": "wanna", "going to": "gonna", "i need": "need", "i am": "im", "i would like": "want",
    "looking": "lookin", "the": "teh", "tomorrow": "tmrw", "something": "smth", "because": "cuz", "around": "arnd",
}  # fmt: skip
_LONGHAND = whole_phrases(_SHORTHAND)
_UNITS = {"person": "people", "night": "nights", "days": "nights"}
_SENTENCE_END = re.compile(r"[.?!](?!\w)|$")


def contrast(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns = dialogue.turns
    said = [
        (number, key, found)
        for number, key, label in new_labels(dialogue)
        if key in known.schema and not known.schema[key].yes_or_no and label.lower() in turns[number].user.lower()
        if len(found := list(whole_phrases([label]).finditer(turns[number].user))) == 1
    ]
    if not said:
        return turns
    number, key, [value] = rng.choice(said)
    user, other = turns[number].user, rng.choice(known.labels[key])
    if other in (turns[number].state or {}).values():
        return turns
    if rng.random() < 0.5:
        words = phrasing.one_of(phrases.BEFORE_THE_RIGHT_VALUE, rng, other=other, value=value[0])
        user = user[: value.start()] + words + user[value.end() :]
    else:
        stop = next(_SENTENCE_END.finditer(user, value.end())).start()
        user = user[:stop] + phrasing.one_of(phrases.AFTER_THE_RIGHT_VALUE, rng, other=other) + user[stop:]
    return (*turns[:number], replace(turns[number], user=user), *turns[number + 1 :])


def new_values(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    schema = known.schema
    text = " ".join(f"{turn.system} {turn.user}" for turn in dialogue.turns).lower()
    labels = {(label, key) for turn in dialogue.turns for key, label in (turn.state or {}).items() if key in schema}
    # Names that are only offered change too, or a new name would always be the right one.
    labelled = {label.lower() for label, _ in labels}
    unlabelled = {name for name in known.any_name.findall(text) if not any(name in label for label in labelled)}
    labels |= {(name, known.names[name]) for name in unlabelled}
    kinds = Counter(label for label, _ in {(label, schema[key].kind) for label, key in labels})
    swaps: dict[str, tuple[str, str]] = {}
    for label, key in sorted(labels):
        kind = schema[key].kind
        if label == DONTCARE or kinds[label] > 1 or not whole_phrases([label]).search(text) or rng.random() < 0.3:
            continue
        if kind == "text" and key in known.numeric:
            # Times and dates in the user's own format: no invented word could stand for one.
            swaps[label] = (other := rng.choice(known.labels[key])), other
        elif kind == "text":
            name = inventing.name(label, known.labels[key] or [label], known.choices_beside(key), rng)
            swaps[label] = name, rng.choice((name, string.capwords(name)))
        elif kind == "number" and label.isdecimal():
            # Where it is also said in words, those would stay and contradict the new label.
            if set(whole_phrases(_ways_to_say(label)).findall(text)) == {label}:
                swaps[label] = inventing.number(rng)
        elif kind == "time" and CLOCK.fullmatch(label):
            swaps[label] = inventing.time(label, rng)
    return renamed(dialogue.turns, swaps)


def other_words(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns = list(dialogue.turns)
    for number, key, label in new_labels(dialogue):
        if key in known.schema and rng.random() < 0.7:
            slot, turn = known.schema[key], turns[number]
            user, meant = (_recounted if slot.kind == "number" else _shortened)(turn.user, slot, label, rng)
            turns[number] = replace(turn, user=user, state=(turn.state or {}) | {key: meant})
            if meant != label:
                return tuple(turns[: number + 1])  # Later turns speak of the old number.
    return tuple(turns)


def _recounted(user: str, slot: Slot, label: str, rng: random.Random) -> tuple[str, str]:
    """The user's words with a count said otherwise, and the number that they now mean."""
    counts = re.finditer(rf"(?i)\b({'|'.join(_ways_to_say(label))}) (\w+)", user) if label.isdecimal() else ()
    for count in counts:
        unit = _UNITS.get(count[2].lower(), count[2].lower())
        ways = phrases.COUNTS.get(unit, ())
        particular = [number for its, number in phrases.PARTICULAR_COUNTS if its == unit and number in slot.values]
        if particular and rng.random() < 0.5:
            label = rng.choice(particular)
            ways = phrases.PARTICULAR_COUNTS[unit, label]
        if ways:
            return user[: count.start()] + phrasing.about(slot, ways, rng, new=count[1]) + user[count.end() :], label
    return user, label


def _shortened(user: str, slot: Slot, label: str, rng: random.Random) -> tuple[str, str]:
    short = label[: rng.choice((3, 3, 4, 5))]
    if label.isalpha() and len(label) > 5 and sum(value.startswith(short) for value in slot.values) == 1:
        user = whole_phrases([label]).sub(short + rng.choice(("", "", "", "s", ".")), user)
    return user, label


def _ways_to_say(digits: str) -> list[str]:
    return [digits, in_words(int(digits))] if int(digits) < 100 else [digits]


def careless_typing(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    slips, bare, terse = rng.choice((0.04, 0.1, 0.2, 0.35)), rng.random() < 0.6, rng.random() < 0.3

    values = {word for turn in dialogue.turns for label in (turn.state or {}).values() for word in label.split()}

    def word_typed(word: re.Match[str]) -> str:
        # Slips in values teach the most.
        return _slip(word[0], rng) if rng.random() < slips * (2.5 if word[0].lower() in values else 1) else word[0]

    def typed(text: str) -> str:
        text = _LONGHAND.sub(lambda match: _SHORTHAND.get(match[0].lower(), match[0]), text) if terse else text
        text = re.sub(r"[A-Za-z]{4,}", word_typed, text)
        return re.sub(r"[.,?!]+(?!\w)|'", "", text) if bare else text

    return tuple(replace(turn, user=typed(turn.user)) for turn in dialogue.turns)


def _slip(word: str, rng: random.Random) -> str:
    """A letter after the first is dropped, doubled, swapped with the next, or replaced. A long word may have two."""
    word = _slip(word, rng) if len(word) > 7 and rng.random() < 0.25 else word
    place = rng.randrange(1, len(word))
    before, letter, after = word[:place], word[place], word[place + 1 :]
    other = rng.choice("aeiou" if letter in "aeiou" else string.ascii_lowercase)
    return before + rng.choice((after, after, letter * 2 + after, after[:1] + letter + after[1:], other + after))
