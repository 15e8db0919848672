"""The pieces that every format is made of: checked fields, labels, and utterances paired into turns."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from convlab_msp.corpora.files import NumberText
from convlab_msp.dialogue import DONTCARE, Act, State, Turn
from convlab_msp.errors import InputError
from convlab_msp.values.matching import tidy

Kind = TypeVar("Kind")

_NAMES = {dict: "an object", list: "a list", str: "text", NumberText: "a number", bool: "true or false"}
_SPEAKERS = dict.fromkeys(("user", "usr", "u", "customer", "client", "human"), "user") | dict.fromkeys(
    ("system", "sys", "s", "assistant", "agent", "bot", "ai", "model"), "system"
)


def checked(value: Any, kind: type[Kind], what: str) -> Kind:
    if type(value) is not kind:
        raise InputError(f"{what} must be {_NAMES[kind]}, not {_NAMES.get(type(value), 'null')}")
    return value


def field(record: Any, name: str, kind: type[Kind], default: Kind | None = None) -> Kind:
    """A record's field. Without a default it is required; null counts as absent."""
    value = checked(record, dict, "this").get(name)
    if value is None and default is not None:
        return default
    if name not in record:
        raise InputError(f"'{name}' is missing")
    return checked(value, kind, f"'{name}'")


def speaker_named(name: str) -> str | None:
    """Whether a name means the "user" or the "system"."""
    return _SPEAKERS.get(name.strip().lower())


def label(value: Any, what: str) -> str:
    """A label as text. A list gives alternatives, and null an empty slot."""
    if isinstance(value, str):
        text = tidy(value)
        return DONTCARE if text.lower() == DONTCARE else text
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).lower()
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "|".join(label(item, what) for item in value)
    raise InputError(f"the value of {what} must be text or a number, not {_NAMES[type(value)]}")


def nested_state(record: Any) -> State:
    state = {}
    for domain, slots in checked(record, dict, "'state'").items():
        if not isinstance(slots, dict):
            raise InputError(
                f"""'state' must look like {{"domain": {{"slot": "value"}}}}, but '{domain}' holds no slots"""
            )
        for slot, value in slots.items():
            if value != "" and (text := label(value, f"{domain}/{slot}")):
                state[tidy(domain), tidy(slot)] = text
    return state


class Utterance(NamedTuple):
    speaker: str
    text: str
    state: State | None = None
    acts: tuple[Act, ...] | None = None


def paired(utterances: Iterable[Utterance]) -> tuple[Turn, ...]:
    """Turns of the system and then the user. Utterances in a row by one speaker are joined into one, and what the
    system says last, which no user answers, is left out."""
    turns: list[Turn] = []
    system: list[str] = []
    for speaker, text, state, acts in utterances:
        if speaker == "system":
            system.append(text)
        elif turns and not system:
            last = turns.pop()
            acts = last.acts if acts is None else (*(last.acts or ()), *acts)
            turns.append(Turn(last.system, _joined([last.user, text]), last.state if state is None else state, acts))
        else:
            turns.append(Turn(_joined(system), text, state, acts))
            system = []
    return tuple(turns)


def _joined(texts: list[str]) -> str:
    return " ".join(filter(None, texts))
