"""The English that augmentation writes. Training alone uses it; tracking has no rules for phrases."""

import random
from collections.abc import Sequence

from convlab_msp.schema import Slot
from convlab_msp.values.numbers import in_words

_OPENINGS = (
    "", "", "Actually, ", "Wait, ", "Oh, hang on, ", "On second thought, ", "My mistake, ", "Oops, ", "Hmm, ",
    "I changed my mind, ", "Apologies, ", "Scratch that, ", "Correction: ", "Plans have changed, ", "No wait, ",
    "I got that wrong, ", "Hold on, ",
)  # fmt: skip
_BY_VALUE = (
    "I meant {new}", "change it to {new}", "{new} instead", "let's do {new}", "it should be {new}", "{new} please",
    "can we switch to {new}", "I would rather have {new}", "it has to be {new}", "let's say {new}", "go with {new}",
    "{new} would be better", "it's {new} now", "put down {new}",
)  # fmt: skip
_BY_OLD_VALUE = (
    "{new} rather than {old}", "{new} instead of {old}", "I said {old} but I meant {new}", "swap {old} for {new}",
    "not {old}, {new}", "{old} won't work, so {new}", "it is {new} and not {old}",
)  # fmt: skip
_BY_SLOT = (
    "change the {slot} to {new}", "the {slot} should be {new}", "for the {domain}, the {slot} is {new}",
    "can you set the {domain} {slot} to {new}",
)  # fmt: skip
_WITHDRAWALS = (
    "the {slot} doesn't matter", "never mind the {slot}", "I no longer care about the {slot}",
    "drop the {slot} requirement", "don't worry about the {slot}", "the {slot} is not important any more",
    "you can ignore what I said about the {slot}", "skip the {slot}", "I have no preference on the {slot} now",
)  # fmt: skip
_ASIDES = (
    "ok", "hmm", "one moment", "let me think", "hello?", "are you still there?", "haha", "...", "right",
    "lovely weather today", "hold on, the phone is ringing", "where was I?", "that's interesting", "I see",
    "who am I talking to?", "good",
)  # fmt: skip
_SCRIPTS = ((0x430, 0x44F), (0x3B1, 0x3C9), (0x4E00, 0x4FFF), (0x3042, 0x3093), (0x627, 0x64A), (0x61, 0x7A))
_SYLLABLES = (
    "al an ar bel bor bro cal cor dal den dra el fen for gal gre hal har in is jas kel kir lan lo mar mel mon nor "
    "o or pel qui ra ril ros sal sen ta ter thor u val ver wen wick yar zan ton ford by ham ley mouth"
).split()
_WORDS = (
    "amber anchor apple autumn badger birch bridge candle cedar copper coral crane crescent crown ember falcon fern "
    "fox glass granite green harbour hazel hill ivy juniper lantern lark lemon little maple marble meadow mill moon "
    "moss oak old olive orchard otter pearl pepper pine red river robin rose salt silver spring stone sun swan "
    "thistle velvet white wild willow winter wren"
).split()


def correction(slot: Slot, old: str, new: str, ambiguous: bool, rng: random.Random) -> str:
    """A change of mind. If the value alone would be `ambiguous`, the words also say which slot is meant."""
    template = rng.choice(
        rng.choice((_BY_OLD_VALUE, _BY_SLOT) if ambiguous else (_BY_VALUE, _BY_VALUE, _BY_OLD_VALUE, _BY_SLOT))
    )
    if new.isdigit() and (ambiguous or not slot.values or rng.random() < 0.5) and template in _BY_OLD_VALUE:
        new = f"{new} {_called(slot, rng)}"
    return _sentence(template.format(old=old, new=new, slot=_called(slot, rng), domain=slot.domain), rng)


def withdrawal(slot: Slot, rng: random.Random) -> str:
    return _sentence(rng.choice(_WITHDRAWALS).format(slot=_called(slot, rng)), rng)


def _called(slot: Slot, rng: random.Random) -> str:
    # In a name such as "book day" the last word is the one that people use; in "leave at" it is too short to be.
    last = slot.name.split()[-1]
    return rng.choice((last if len(last) > 2 and slot.kind != "categorical" else slot.name, *slot.also_called))


def _sentence(words: str, rng: random.Random) -> str:
    return rng.choice(_OPENINGS) + words + rng.choice((".", ".", "", ", thanks.", "!"))


def aside(rng: random.Random) -> str:
    if rng.random() < 0.6:
        return rng.choice(_ASIDES)
    first, last = rng.choice(_SCRIPTS)
    words = ("".join(chr(rng.randint(first, last)) for _ in range(rng.randint(1, 5))) for _ in range(rng.randint(1, 4)))
    return " ".join(words)


def invented_name(like: str, known: Sequence[str], rng: random.Random) -> str:
    """A new value of about the length of `like`, which may end as a known one does ("... hotel")."""
    ending = rng.choice(known).split()[1:][-1:] if " " in like and rng.random() < 0.6 else []
    count = max(1, min(len(like.split()), 3) - len(ending) + rng.choice((0, 0, 0, 1)))
    words = [
        rng.choice(_WORDS)
        if " " in like and rng.random() < 0.6
        else "".join(rng.choices(_SYLLABLES, k=rng.choice((2, 2, 3))))
        for _ in range(count)
    ]
    return " ".join(words + ending)


def other_number(rng: random.Random) -> tuple[str, str]:
    """A number's label, and the way that it is said."""
    number = rng.randint(2, rng.choice((12, 20, 60)))
    return str(number), in_words(number) if rng.random() < 0.4 else str(number)


def spoken_time(clock: str, rng: random.Random) -> str:
    hour, minute = map(int, clock.split(":"))
    if not 1 <= hour <= 22:
        return clock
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
    return rng.choice(ways)
