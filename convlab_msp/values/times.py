"""Times of day as people say them, read as HH:MM."""

import re
from collections.abc import Iterator

from convlab_msp.values.numbers import BELOW_HUNDRED, plain_spaces, worth

CLOCK = re.compile(r"\d\d:\d\d")

_WORDS = BELOW_HUNDRED.replace(" ", r"\s")
_FIVES = r"(?:twenty[\s-]five|twenty|ten|five)"
_TIME = re.compile(
    rf"""(?<![\w:])(?:
        (?P<named>(?:12\s?)?(?:noon|midday|midnight))(?:-?ish)?
      | (?:(?P<offset>half|(?:a\s)?quarter|(?:\d{{1,2}}|{_WORDS})\smin(?:ute)?s
                     |(?:{_FIVES}|5|10|20|25)(?=\spast)
                     |(?<!from\s){_FIVES}(?=\sto\s)
                     |(?:(?<=\bat\s)|(?<=\bby\s))(?:5|10|20|25)(?=\sto\s))  # Elsewhere "5 to 6" is a range.
           \s(?P<direction>past|after|to|before|till?|(?<=quarter\s)of)\s
        | (?P<half_past>half)\s(?!of))?
        (?P<hour>\d{{1,2}}|{_WORDS}|(?<=\s)(?:noon|midnight))
        (?:(?:\s?[:.;]\s?|h|[\s,-](?=\d\d\s?[ap]\.?\s?m\b))?(?P<digits>[0-5]\d)(?!\d)
           |[\s-](?P<words>oh\s{_WORDS}|(?=ten|eleven|twelve|\w+teen|\w+ty){_WORDS})\b(?!\s(?:people|of\sus)))?
        (?P<sharp>\s?(?:o['’]?\s?clock|hrs)|h|[\s-]?ish|(?<=teen)\shundred(?:\shours)?|\shundred\shours)?
        (?:\s?(?P<half>[ap])\.?\s?m\b(?:(?<=\.m)\.)?
           |(?P<bare_p>p)
           |\s(?:in\sthe|at|this|tomorrow|(?:on\s)?\w+day)\s(?P<part>morning|afternoon|evening|night)
           |\s(?P<tonight>tonight))?
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_LATE_BEFORE = re.compile(r"(?<!good )\b(afternoon|evening|night|tonight),? (?:(?:at|by|after|before|around) )+$", re.I)
_LATE_HOURS = {"afternoon": range(1, 8), "evening": range(4, 12), "night": range(6, 12), "tonight": range(6, 12)}


def find_times(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each time in `text` starts and ends, and its HH:MM. A number alone is not a time."""
    text = plain_spaces(text)
    for match in _TIME.finditer(text):
        before = _LATE_BEFORE.search(text, max(0, match.start() - 40), match.start())
        marked = before or any(said for name, said in match.groupdict().items() if name != "hour")
        if marked and (clock := _clock(match, before[1].lower() if before else "")):
            yield match.start(), match.end(), clock


def read_time(text: str) -> str | None:
    """The HH:MM of a text that is known to be a time, so that a number alone is an hour."""
    match = _TIME.fullmatch(text.strip())
    return _clock(match) if match else None


def _clock(match: "re.Match[str]", part_before: str = "") -> str | None:
    """`part_before` is a part of the day that was named just before the time, as in "tonight at 8"."""
    said = {name: (part or "").lower() for name, part in match.groupdict().items()}
    name, half = said["named"] or said["hour"], said["half"] or said["bare_p"]
    hour = 0 if "midnight" in name else 12 if "noon" in name or "midday" in name else worth(name)
    minute = 30 if said["half_past"] else worth(said["digits"] or said["words"])
    # MultiWOZ writes the hour after midnight as 24.
    if hour > 24 or minute > 59:
        return None
    if half == "a" or said["part"] == "morning":
        before_noon = said["part"] and said["direction"] not in ("", "past", "after")
        hour = 0 if hour == 12 and not before_noon else hour
    elif said["part"] == "night" or said["tonight"]:
        hour = 0 if hour == 12 else hour + 12 * (hour in _LATE_HOURS["night"])
    elif half or said["part"]:
        hour += 12 * (hour < 12)
    elif hour in _LATE_HOURS.get(part_before, ()) and not name.startswith("0"):
        hour += 12
    if offset := said["offset"]:
        minutes = 30 if offset == "half" else 15 if "quarter" in offset else worth(offset)
        sign = 1 if said["direction"] in ("past", "after") else -1
        hour, minute = divmod((60 * hour + minute + sign * minutes) % (24 * 60), 60)
    return f"{hour:02}:{minute:02}"
