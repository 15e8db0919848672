"""Values that the training data lacks: names, numbers, and times as people say them."""

import random
from collections.abc import Sequence

from convlab_msp.values.numbers import in_words

_SYLLABLES = (
    "al an ar bel bor bro cal cor dal den dra el fen for gal gre hal har in is jas kel kir lan lo mar mel mon nor "
    "o or pel qui ra ril ros sal sen ta ter thor u val ver wen wick yar zan ton ford by ham ley mouth"
).split()
_WORDS = (
    "amber anchor apple autumn badger birch bridge candle cedar copper coral crane crescent crown ember falcon fern "
    "fox glass granite green harbour hazel hill ivy juniper lantern lark lemon little maple marble meadow mill moon "
    "moss oak old olive orchard otter pearl pepper pine red river robin rose salt silver spring stone sun swan "
    "thistle velvet white wild willow winter wren "
    "angel army beast black blood boy brave broken brother captain children city cold dance dark daughter dawn dead "
    "doctor dog dream edge empire end eye fall family fast father final fire forest friend game garden ghost girl "
    "good great happy heart heaven hero hidden home hunter ice iron island journey king kingdom lady land last "
    "legend life light long lost love lucky magic man memory mother mountain new ocean party perfect planet power "
    "queen rain return rising road run sea secret shadow silent sister sky sleep small song space spirit storm story "
    "strange street summer sweet thief tiger trouble true war water way wedding wind wolf woman wonder world young "
    "alice anna bruno carlos clara daniel elena frank george hugo jack julia leo lucy marco maria max nina oscar "
    "paul rita sam sofia tom victor"
).split()
_LINKS = "of|of the|and|and the|in the|on the|at the|to|from|for|with|who|that|is|was|without|under the|my|no".split(
    "|"
)
_ARTICLES = ("the", "the", "a", "my", "all the", "when", "how to", "we are", "i am")


def name(like: str, known: Sequence[str], choices: Sequence[str], rng: random.Random) -> str:
    """A new value of about the length of `like`. It may extend a known one, end as one does ("... hotel"), or contain
    one of `choices`, which are other slots' values."""
    length = len(like.split())
    if length > 1 and rng.random() < 0.15:
        return " ".join([rng.choice(known), *(_word(0.6, rng) for _ in range(rng.randint(1, 2)))])
    ending = rng.choice(known).split()[1:][-1:] if length > 1 and rng.random() < 0.5 else []
    count = max(1, min(length, 4) - len(ending) + rng.choice((0, 0, 0, 1)))
    words = [_word(0.7 if length > 1 else 0.25, rng) for _ in range(count)]
    if choices and count + len(ending) > 1 and rng.random() < 0.3:
        words[rng.randrange(count)] = rng.choice(choices)
    if count > 1 and rng.random() < 0.05:
        words[rng.choice((0, -1))] = str(rng.randint(2, 99))
    if count > 1 and rng.random() < 0.15 * count:
        words.insert(rng.randrange(1, count), rng.choice(_LINKS))
    if count > 1 and rng.random() < sum(value.lower().startswith(("the ", "a ")) for value in known) / len(known):
        words.insert(0, rng.choice(_ARTICLES))
    return " ".join(words + ending)


def _word(real: float, rng: random.Random) -> str:
    return rng.choice(_WORDS) if rng.random() < real else "".join(rng.choices(_SYLLABLES, k=rng.choice((2, 2, 3))))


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
