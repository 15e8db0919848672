"""The English that augmentation writes. Training alone uses it; tracking has no rules for phrases."""

import random
from collections.abc import Sequence

from convlab_msp.schema import Slot

_OPENINGS = (
    "", "", "Actually, ", "Wait, ", "Oh, hang on, ", "On second thought, ", "My mistake, ", "Oops, ", "Hmm, ",
    "I changed my mind, ", "Apologies, ", "Scratch that, ", "Correction: ", "Plans have changed, ", "No wait, ",
    "I got that wrong, ", "Hold on, ",
)  # fmt: skip
_CLOSINGS = (".", ".", "", ", thanks.", "!")
_BY_VALUE = (
    "I meant {new}", "change it to {new}", "{new} instead", "let's do {new}", "it should be {new}", "{new} please",
    "can we switch to {new}", "I would rather have {new}", "it has to be {new}", "let's say {new}", "go with {new}",
    "{new} would be better", "it's {new} now", "put down {new}", "try {new}", "move it to {new}",
    "on reflection I want {new}", "I'd prefer {new}", "could we have {new}", "it turns out to be {new}",
)  # fmt: skip
_BY_OLD_VALUE = (
    "{new} rather than {old}", "{new} instead of {old}", "I said {old} but I meant {new}", "swap {old} for {new}",
    "not {old}, {new}", "{old} won't work, so {new}", "it is {new} and not {old}",
    "change {old} to {new}", "{old} was a mistake, I need {new}", "no longer {old}, it's {new}",
)  # fmt: skip
_BY_SLOT = (
    "change the {slot} to {new}", "the {slot} should be {new}", "for the {domain}, the {slot} is {new}",
    "can you set the {domain} {slot} to {new}",
)  # fmt: skip
_WITHDRAWALS = (
    "the {slot} doesn't matter", "never mind the {slot}", "I no longer care about the {slot}",
    "drop the {slot} requirement", "don't worry about the {slot}", "the {slot} is not important any more",
    "you can ignore what I said about the {slot}", "skip the {slot}", "I have no preference on the {slot} now",
    "I can do without the {slot}", "leave out the {slot}", "any {slot} will do in the end", "remove the {slot} filter",
    "{slot} is no longer necessary", "turns out I don't need the {slot}", "{slot} isn't a concern now",
)  # fmt: skip
_WITHDRAWALS_BY_VALUE = (
    "it doesn't have to be {old}", "never mind {old}, any {slot} will do", "I won't insist on {old}",
    "{old} is no longer a must", "scrap {old}, whatever you have is fine",
)  # fmt: skip
_ASIDES = (
    "ok", "hmm", "one moment", "let me think", "hello?", "are you still there?", "haha", "...", "right",
    "lovely weather today", "hold on, the phone is ringing", "where was I?", "that's interesting", "I see",
    "who am I talking to?", "good",
)  # fmt: skip
_SCRIPTS = ((0x430, 0x44F), (0x3B1, 0x3C9), (0x4E00, 0x4FFF), (0x3042, 0x3093), (0x627, 0x64A), (0x61, 0x7A))
_CHECKS = (
    "So that is {old}?", "I have {old} down. Is that right?", "Okay, {old}. Shall I go ahead?",
    "The {slot} is {old}, correct?", "Sorry, there is nothing for {old}.", "Noted. Anything else?",
)  # fmt: skip
_OFFERS = {
    1: ("I can offer {0}.", "Would {0} suit you?", "There is {0}. Is that one all right?", "You might like {0}."),
    2: (
        "I found {0} and {1}.", "There are two: {0} and {1}. Which would you like?", "Would you prefer {0} or {1}?",
        "You could try {0}, or else {1}.", "Both {0} and {1} match. Any preference?",
    ),
    3: ("I have {0}, {1} and {2}. Which one?", "Your options are {0}, {1}, or {2}.", "{0}, {1} and {2} all fit."),
}  # fmt: skip
_ACCEPTANCES = (
    "I'll take {it}", "let's go with {it}", "{it}, please", "I'd like {it}", "{it} it is", "{it} will do nicely",
    "go ahead with {it}", "I prefer {it}", "{it} sounds best", "put me down for {it}", "give me {it}", "{it}",
)  # fmt: skip
_REFUSALS = {
    False: (
        "not that one", "no thanks, what else do you have?", "I've been there and didn't enjoy it", "anything but that",
        "that won't do, show me something different", "I'd rather not. Any alternatives?", "no, somewhere else please",
        "I heard bad things about it. Other options?", "nope, try again", "that's not for me",
    ),
    True: (
        "none of those, thanks", "I don't want any of them", "no, what else do you have?", "neither appeals to me",
        "those won't do. Any others?",
    ),
}  # fmt: skip
_SAME = ("the same {slot}", "that same {slot}", "that {slot} as well", "the same {slot} as before")
_SAME_AS = ("the same {slot} as the {domain}", "the same {slot} as my {domain}", "the {slot} of the {domain}")
_SAME_PARTY = ("everyone", "the whole party", "our whole group", "the lot of us", "the same number", "each of us")
_SAME_PLACE = ("the {domain}", "my {domain}", "that {domain}", "our {domain}")


def correction(slot: Slot, old: str, new: str, ambiguous: bool, elsewhere: bool, rng: random.Random) -> str:
    """A change of mind. If the value alone would be `ambiguous`, the words also say which slot is meant, and which
    domain if a slot `elsewhere` could be."""
    kinds = (_BY_OLD_VALUE, _BY_SLOT) if ambiguous else (_BY_VALUE, _BY_VALUE, _BY_OLD_VALUE, _BY_SLOT)
    template = rng.choice(rng.choice(kinds))
    if new.isdigit() and template not in _BY_SLOT and (ambiguous or not slot.values or rng.random() < 0.5):
        new = f"{new} {_called(slot, rng)}"
    return _sentence(template, slot, elsewhere, rng, old=old, new=new)


def said_again(words: str, rng: random.Random) -> str:
    return rng.choice([opening for opening in _OPENINGS if opening]) + words + rng.choice(_CLOSINGS)


def withdrawal(slot: Slot, old: str, elsewhere: bool, rng: random.Random) -> str:
    by_value = not slot.yes_or_no and not old.isdigit() and rng.random() < 0.3
    return _sentence(rng.choice(_WITHDRAWALS_BY_VALUE if by_value else _WITHDRAWALS), slot, elsewhere, rng, old=old)


def check(slot: Slot, old: str, rng: random.Random) -> str:
    """What the system says just before a change of mind."""
    return rng.choice(_CHECKS).format(slot=_called(slot, rng), old=_called(slot, rng) if slot.yes_or_no else old)


def offer(names: Sequence[str], rng: random.Random) -> str:
    return rng.choice(_OFFERS[len(names)]).format(*names)


def acceptance(names: Sequence[str], pick: int, rng: random.Random) -> str:
    places = [("first", "second", "third")[pick], *["last"] * (pick == len(names) - 1)]
    ways = [f"the {place}{noun}" for place in places for noun in ("", " one", " one", " option")]
    ways += [("the former", "the latter")[pick]] * 2 if len(names) == 2 else []
    ways = [*ways, names[pick], names[pick]] if len(names) > 1 else ["that one"]
    return rng.choice(_ACCEPTANCES).format(it=rng.choice(ways)) + rng.choice(_CLOSINGS)


def refusal(offers: int, rng: random.Random) -> str:
    return rng.choice(_REFUSALS[offers > 1])


def reference(slot: Slot, domain: str, ambiguous: bool, rng: random.Random) -> str:
    """Words for the value that `slot` has in `domain`. They name it if several domains' values differ."""
    if slot.kind == "text":
        ways: Sequence[str] = _SAME_PLACE
    elif ambiguous or rng.random() < 0.25:
        ways = _SAME_AS
    else:
        ways = _SAME_PARTY if slot.kind == "number" else _SAME
    return rng.choice(ways).format(slot=_called(slot, rng), domain=domain)


def _called(slot: Slot, rng: random.Random) -> str:
    # In a name such as "book day" the last word is the one that people use; in "leave at" it is too short to be.
    words = slot.name.replace("_", " ").split()
    return rng.choice((" ".join(words), *[words[-1]] * (2 if len(words[-1]) > 2 else 0), *slot.also_called))


def _sentence(template: str, slot: Slot, name_domain: bool, rng: random.Random, **values: str) -> str:
    if name_domain and "{domain}" not in template:
        template = rng.choice(("for the {domain}, " + template, template + " for the {domain}"))
    words = template.format(slot=_called(slot, rng), domain=slot.domain, **values)
    return rng.choice(_OPENINGS) + words + rng.choice(_CLOSINGS)


def aside(rng: random.Random) -> str:
    if rng.random() < 0.6:
        return rng.choice(_ASIDES)
    first, last = rng.choice(_SCRIPTS)
    words = ("".join(chr(rng.randint(first, last)) for _ in range(rng.randint(1, 5))) for _ in range(rng.randint(1, 4)))
    return " ".join(words)
