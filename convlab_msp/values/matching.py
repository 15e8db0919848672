"""When two values are the same."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


def tidy(text: str) -> str:
    """The text without the differences that keyboards and word processors make."""
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())


def squash(value: str) -> str:
    """The value without case and spaces, as ConvLab's scorer compares it."""
    return "".join(value.lower().split())


@lru_cache(maxsize=1 << 16)
def matches(label: str, value: str) -> bool:
    """Whether `value` is right for `label`. A label `a|b` accepts either; a value cannot offer alternatives."""
    return squash(value) in squash(label).split("|")


def skeleton(text: str) -> str:
    """The letters and digits that identify a name, however it is cased, spaced or punctuated."""
    return re.sub(r"^the\b(?=.)|[^\w+#]", "", tidy(text).lower().replace("&", "and"))


def whole_phrases(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds the longest of `phrases`, in any case, where it is not part of a longer word, number or time."""
    any_of = "|".join(map(re.escape, sorted(phrases, key=lambda phrase: (-len(phrase), phrase))))
    return re.compile(rf"(?<![\w:])(?<!\d\.)(?:{any_of})(?!\w|[:.]\d|\s?[ap]\.?m\b)", re.IGNORECASE)
