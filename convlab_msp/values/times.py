"""Times of day as people say them, read as HH:MM."""

import re
from collections.abc import Iterator

from convlab_msp.values.numbers import BELOW_HUNDRED, plain_spaces, worth

CLOCK = re.compile(r"\d\d:\d\d")

_HOUR = r"(?:\d{1,2}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_TIME = re.compile(
    rf"""(?<![\w:])(?:
        (?P<named>(?:12\s?)?(?:noon|midday|midnight))
      | (?:(?P<offset>half|(?:a\s)?quarter|(?:\d{{1,2}}|{BELOW_HUNDRED.replace(" ", "~")})\sminutes
                     |(?:twenty[~-]five|twenty|ten|five)(?=\s(?:past|to)\s[a-z]|\spast))
           \s(?P<direction>past|after|to|before)\s)?
        (?P<hour>{_HOUR}|(?<=\s)(?:noon|midnight))
        (?:(?:\s?[:.;]\s?|h)?(?P<digits>[0-5]\d)(?!\d)
           |[\s-](?P<words>oh\s(?:five)|ten|fifteen|(?:twenty|thirty|forty|fifty)(?:[\s-]five)?))?
        (?P<sharp>\s?(?:o['’]?\s?clock|hrs))?
        (?:\s?(?P<half>[ap])\.?\s?m\b(?:(?<=\.m)\.)?
           |\s(?:in\sthe|at|this)\s(?P<part>morning|afternoon|evening|night)|\s(?P<tonight>tonight))?
    )(?!\w)""".replace("~", r"\s"),
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


def find_times(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each time in `text` starts and ends, and its HH:MM. A number alone is not a time."""
    for match in _TIME.finditer(plain_spaces(text)):
        marked = any(said for name, said in match.groupdict().items() if name != "hour")
        if marked and (clock := _clock(match)):
            yield match.start(), match.end(), clock


def read_time(text: str) -> str | None:
    """The HH:MM of a text that is known to be a time, so that a number alone is an hour."""
    match = _TIME.fullmatch(text.strip())
    return _clock(match) if match else None


def _clock(match: "re.Match[str]") -> str | None:
    said = {name: (part or "").lower() for name, part in match.groupdict().items()}
    name = said["named"] or said["hour"]
    hour = 0 if "midnight" in name else 12 if "noon" in name or "midday" in name else worth(name)
    minute = worth(said["digits"] or said["words"])
    # MultiWOZ writes the hour after midnight as 24.
    if hour > 24:
        return None
    if said["half"] == "a" or said["part"] == "morning":
        before_noon = said["part"] and said["direction"] in ("to", "before")
        hour = 0 if hour == 12 and not before_noon else hour
    elif said["part"] == "night" or said["tonight"]:
        hour = 0 if hour == 12 else hour + 12 * (5 < hour < 12)
    elif (said["half"] or said["part"]) and hour < 12:
        hour += 12
    if offset := said["offset"]:
        minutes = 30 if offset == "half" else 15 if "quarter" in offset else worth(offset)
        sign = 1 if said["direction"] in ("past", "after") else -1
        hour, minute = divmod((60 * hour + minute + sign * minutes) % (24 * 60), 60)
    return f"{hour:02}:{minute:02}"
