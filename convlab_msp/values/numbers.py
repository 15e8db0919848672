"""Whole numbers, in digits or in English words."""

import re
from collections.abc import Iterator

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORTH = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_WORTH |= {"fourty": 40, "ninty": 90, "couple": 2, "pair": 2}
_FACTORS = {"dozen": 12, "hundred": 100}
_DIGIT = "|".join(_SMALL[1:10])

BELOW_HUNDRED = rf"(?:(?:{'|'.join(_TENS)}|fourty|ninty)(?:[ -](?:{_DIGIT})\b)?|{'|'.join(reversed(_SMALL))})"
_NUMBER = re.compile(
    r"(?<![\w:])(?<!\d[.,])(?:\d{1,3}(?:,\d{3})+|\d+)(?![:.,]?\d)"
    rf"|\b(?:(?:(?:half a|a|{_DIGIT}) )?dozen|a (?:couple|pair))\b"
    rf"|\b(?:(?:(?:a|{_DIGIT}) )?hundred(?:(?: and)? {BELOW_HUNDRED})?|{BELOW_HUNDRED})\b",
    re.IGNORECASE | re.ASCII,
)
_DAYS_IN = {"week": 7, "fortnight": 14}
_WEEKS = re.compile(
    rf"\b(?<!\d[.,])(?<!half )(a couple|a|\d{{1,3}}|{BELOW_HUNDRED})(?: of| whole| full)?[ -]?(week|fortnight)s?\b"
    rf"(?:,? (?:and |plus )?(a|\d|{_DIGIT}) (?:day|night)s?\b)?",
    re.IGNORECASE | re.ASCII,
)


def plain_spaces(text: str) -> str:
    """Phones put a narrow space before "pm". Offsets stay as they are."""
    return re.sub(r"\s", " ", text)


def worth(words: str) -> int:
    """The value of a number below a thousand that is written in words, or in a few digits."""
    total = 0
    for word in re.findall(r"\w+", words.lower()):
        if word in _FACTORS:
            total = _FACTORS[word] * (total or 1)
        else:
            total += int(word) if word.isdigit() else _WORTH.get(word, 0)
    return total // 2 if words.lower().startswith("half a ") else total


def find_numbers(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each number in `text` starts and ends, and its digits."""
    for match in _NUMBER.finditer(plain_spaces(text)):
        said = match[0]
        yield match.start(), match.end(), said.replace(",", "") if said[0].isdigit() else str(worth(said))


def find_days(text: str) -> list[tuple[int, int, str]]:
    """As `find_numbers`, but a number of weeks is given in days."""
    lengths = []
    for match in _WEEKS.finditer(plain_spaces(text)):
        count, extra = (1 if words.lower() == "a" else worth(words) for words in (match[1], match[3] or ""))
        lengths.append((match.start(), match.end(), str(count * _DAYS_IN[match[2].lower()] + extra)))
    alone = (found for found in find_numbers(text) if not any(a < found[1] and found[0] < b for a, b, _ in lengths))
    return sorted([*lengths, *alone])


def in_words(number: int) -> str:
    """A number below a hundred, in words."""
    if number < 20:
        return _SMALL[number]
    return _TENS[number // 10 - 2] + (f"-{_SMALL[number % 10]}" if number % 10 else "")
