"""Chat logs: `{"messages": [{"role": ..., "content": ...}]}`."""

from typing import Any

from convlab_msp.corpora.fields import Utterance, checked, field, paired, speaker_named
from convlab_msp.dialogue import Turn
from convlab_msp.errors import InputError, at

_NOT_SPOKEN = ("tool", "function", "developer")


def read_turns(record: dict[str, Any]) -> tuple[Turn, ...]:
    messages = []
    for number, message in enumerate(field(record, "messages", list), 1):
        with at(f"message {number}"):
            role = field(message, "role", str).strip().lower()
            if role in _NOT_SPOKEN:
                continue
            if not speaker_named(role):
                raise InputError(f"the role {message['role']!r} is neither the user's nor the assistant's")
            messages.append((role, _text(message)))
    # The role "system" gives an assistant its instructions, unless it is the one that answers the user.
    roles = [role for role, _ in messages]
    answers = {role for n, role in enumerate(roles) if speaker_named(role) == "system" and (n or role != "system")}
    return paired(
        Utterance(speaker_named(role) or "", text) for role, text in messages if role != "system" or answers == {role}
    )


def _text(message: dict[str, Any]) -> str:
    content = message.get("content")
    if content is None and "tool_calls" in message:
        return ""
    if not isinstance(content, list):
        return field(message, "content", str)
    parts = (part if type(part) is str else field(checked(part, dict, "a part"), "text", str, "") for part in content)
    return " ".join(filter(None, parts))
