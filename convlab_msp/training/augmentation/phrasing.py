"""Puts the templates of `phrases.py` together into turns."""

import random
import re
from collections.abc import Sequence

from convlab_msp.schema import Slot
from convlab_msp.training.augmentation import phrases
from convlab_msp.values.numbers import in_words

_ALTERNATIVES = re.compile(r"\(([^()]*)\)")
_SCRIPTS = ((0x430, 0x44F), (0x3B1, 0x3C9), (0x4E00, 0x4FFF), (0x3042, 0x3093), (0x627, 0x64A), (0x61, 0x7A))


def one_of(templates: Sequence[str], rng: random.Random, /, *names: str, **values: str) -> str:
    template = _ALTERNATIVES.sub(lambda found: rng.choice(found[1].split("|")), rng.choice(templates))
    return template.format(*names, **values)


def about(slot: Slot, templates: Sequence[str], rng: random.Random, **values: str) -> str:
    return one_of(templates, rng, slot=_called(slot, rng), domain=slot.domain, **values)


def closed(words: str, rng: random.Random) -> str:
    return words if words.endswith((".", "?")) else words + one_of(phrases.CLOSINGS, rng)


def correction(slot: Slot, old: str, new: str, ambiguous: bool, rng: random.Random) -> str:
    """If the value alone would be `ambiguous`, the words also say which slot is meant."""
    kinds = (phrases.BY_OLD_VALUE, phrases.BY_SLOT, *[phrases.BY_VALUE] * (0 if ambiguous and not new.isdigit() else 3))
    templates = rng.choice(kinds)
    unit = new.isdigit() and templates is not phrases.BY_SLOT and (ambiguous or rng.random() < 0.4)
    return about(slot, templates, rng, old=old, new=f"{spoken(new, rng)} {_called(slot, rng)}" if unit else new)


def withdrawal(slot: Slot, old: str, rng: random.Random) -> str:
    by_value = not slot.yes_or_no and not old.isdigit() and rng.random() < 0.25
    return about(slot, phrases.WITHDRAWALS_BY_VALUE if by_value else phrases.WITHDRAWALS, rng, old=old)


def as_second_thought(words: str, domain: str | None, flagged: bool, rng: random.Random) -> str:
    """A whole sentence, which names `domain` if it is given, and begins by saying that it is a change if `flagged`."""
    if domain and domain not in words:
        words = rng.choice((f"for the {domain}, {words}", f"{words} for the {domain}"))
    if rng.random() < 0.15:
        words += ", " + one_of(phrases.REASONS, rng)
    return closed(one_of(phrases.OPENINGS if flagged or rng.random() < 0.6 else phrases.JOINS, rng) + words, rng)


def acceptance(names: Sequence[str], pick: int, rng: random.Random) -> str:
    places = [("first", "second", "third")[pick], *["last"] * (pick == len(names) - 1)]
    ways = [f"the {place}( one| one| option| of those|)" for place in places] * 3 + [f"(number|option) {pick + 1}"]
    ways += [("the former", "the latter")[pick]] * 3 if len(names) == 2 else []
    ways = [*ways, "{0}", "{0}"] if len(names) > 1 else ["(that|this) one", "that", "{0}"]
    if len(names) == 2 and rng.random() < 0.12:
        return closed(one_of(phrases.BUT_THE_OTHER, rng, old=names[1 - pick], new=names[pick]), rng)
    return closed(one_of(phrases.ACCEPTANCES, rng, it=one_of(ways, rng, names[pick])), rng)


def reference(slot: Slot, domain: str, ambiguous: bool, rng: random.Random) -> str:
    """Words for the value that `slot` has in `domain`. They name it if several domains' values differ."""
    if slot.kind == "text":
        ways: Sequence[str] = phrases.SAME_PLACE
    elif ambiguous or rng.random() < 0.25:
        ways = phrases.SAME_AS
    else:
        ways = phrases.SAME_PARTY if slot.kind == "number" else phrases.SAME
    return one_of(ways, rng, slot=_called(slot, rng), domain=domain)


def spoken(value: str, rng: random.Random) -> str:
    return in_words(int(value)) if value.isdecimal() and int(value) < 100 and rng.random() < 0.25 else value


def aside(rng: random.Random) -> str:
    if rng.random() < 0.6:
        return one_of(phrases.ASIDES, rng)
    first, last = rng.choice(_SCRIPTS)
    words = ("".join(chr(rng.randint(first, last)) for _ in range(rng.randint(1, 5))) for _ in range(rng.randint(1, 4)))
    return " ".join(words)


def _called(slot: Slot, rng: random.Random) -> str:
    # People say "day" for "book day" and "price" for "price range", but hardly "book" or the "at" of "leave at".
    words = slot.name.replace("_", " ").split()
    short = [words[0]] * (len(words[0]) > 4) + [words[-1]] * (len(words[-1]) > 2)
    return rng.choice((" ".join(words), *short, *short, *slot.also_called))
