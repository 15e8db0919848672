"""Values that the training data lacks: names, numbers, and times as people say them."""

import random
from collections.abc import Sequence
from functools import cache

from tokenizers import Tokenizer

from convlab_msp.resources import BUNDLED_TRACKER
from convlab_msp.storage import TOKENIZER
from convlab_msp.values.numbers import in_words

_SYLLABLES = (
    "al an ar bel bor bro cal cor dal den dra el fen for gal gre hal har in is jas kel kir lan lo mar mel mon nor "
    "o or pel qui ra ril ros sal sen ta ter thor u val ver wen wick yar zan ton ford by ham ley mouth"
).split()
_LINKS = ("of", "of the", "and", "and the", "in the", "on the", "at the", "to", "from", "for", "with", "who", "is", "a")
_COMMONEST = 250
"""So many of the vocabulary's first words are mostly grammar, and no names."""


@cache
def _english() -> list[str]:
    """The whole words of the bundled tracker's vocabulary, the commonest first."""
    vocabulary = Tokenizer.from_file(str(BUNDLED_TRACKER / TOKENIZER)).get_vocab()
    words = sorted(vocabulary, key=vocabulary.__getitem__)
    return [word for word in words if word.isascii() and word.isalpha() and len(word) > 1]


def name(like: str, known: Sequence[str], choices: Sequence[str], rng: random.Random) -> str:
    """A new value. It may extend a known one, end as one does ("... hotel"), contain one of `choices`, which are other
    slots' values, or be a whole phrase, as titles are. That is likelier where known values are phrases."""
    model = rng.choice(known).split()
    length = rng.choice((len(like.split()), len(model)))
    phrase = len(model) > 3 or not set(model).isdisjoint(("the", *_LINKS))
    if rng.random() < (0.35 if phrase else 0.03 * (len(model) - 1)):
        return _title(rng)
    if length > 1 and rng.random() < 0.12:
        return " ".join([*model, *(_word(0.6, rng) for _ in range(rng.randint(1, 2)))])
    ending = model[1:][-1:] if length > 1 and rng.random() < 0.5 else []
    count = max(1, min(length, 4) - len(ending) + rng.choice((0, 0, 0, 1)))
    words = [_word(0.7 if length > 1 else 0.4, rng) for _ in range(count)]
    if choices and count + len(ending) > 1 and rng.random() < 0.3:
        words[rng.randrange(count)] = rng.choice(choices)
    if count > 1 and rng.random() < 0.05:
        words[rng.choice((0, -1))] = str(rng.randint(2, 99))
    if count > 1 and rng.random() < 0.1 * count:
        words.insert(rng.randrange(1, count), rng.choice(_LINKS))
    return " ".join([*model[:1] * (model[0].lower() in ("the", "a")), *words, *ending])


def _title(rng: random.Random) -> str:
    words = [_word(0.9, rng) for _ in range(rng.choice((1, 2, 2, 2, 3, 3)))]
    for _ in range(rng.choice((0, 1, 1, 2, 3))):
        grammar = rng.choice(_LINKS) if rng.random() < 0.5 else _english()[int(_COMMONEST ** rng.random()) - 1]
        words.insert(rng.randrange(min(1, len(words) - 1), len(words)), grammar)
    if rng.random() < 0.15:
        words.insert(rng.choice((0, len(words))), str(int(10 ** rng.uniform(0.3, 2.5))))
    if rng.random() < 0.35:
        words.insert(0, rng.choice(("the", "the", "a", _english()[rng.randrange(_COMMONEST)])))
    return " ".join(words)


def _word(real: float, rng: random.Random) -> str:
    if rng.random() < real:
        return _english()[int(_COMMONEST * (len(_english()) / _COMMONEST) ** rng.random()) - 1]
    return "".join(rng.choices(_SYLLABLES, k=rng.choice((2, 2, 3))))


def number(rng: random.Random) -> tuple[str, str]:
    """A number's label, and the way that it is said."""
    drawn = rng.randint(2, rng.choice((12, 20, 60)))
    return str(drawn), in_words(drawn) if rng.random() < 0.4 else str(drawn)


def time(clock: str, rng: random.Random) -> tuple[str, str]:
    """A time's label, and the way that it is said. People name whole hours more often than timetables do."""
    hour, minute = map(int, clock.split(":"))
    if not 1 <= hour <= 22:
        return clock, clock
    minute = 0 if rng.random() < 0.25 else minute
    twelve, half = hour % 12 or 12, "am" if hour < 12 else "pm"
    part = " in the " + ("morning" if hour < 12 else "afternoon" if hour < 18 else "evening")
    short = f"{twelve}:{minute:02}" if minute else str(twelve)
    ways = [f"{short}{half}", f"{short} {half}", f"{short} {half[0]}.m.", f"{hour}.{minute:02}", f"{short}{part}"]
    if minute == 0:
        ways += ["midday"] * 3 if hour == 12 else [f"{in_words(twelve)} o'clock{part}", f"{in_words(twelve)} {half}"]
    elif minute in (15, 30):
        ways += [
            f"{'half' if minute == 30 else 'quarter'} past {in_words(twelve)}{part}",
            f"{in_words(twelve)} {in_words(minute)} {half}",
        ]
    elif minute == 45 and hour != 11:
        ways += [f"quarter to {in_words(twelve % 12 + 1)}{part}"]
    return f"{hour:02}:{minute:02}", rng.choice(ways)
