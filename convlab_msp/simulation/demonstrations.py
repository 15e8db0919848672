"""The rule policy's dialogues. They give the vectorisers their acts, and a learning policy something to imitate."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from tqdm import trange

from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.dialogue import Act, nest
from convlab_msp.resources import shipped
from convlab_msp.simulation.conversation import Conversation, converse
from convlab_msp.simulation.pipeline import load_pipeline

SEED = 2000
"""Kept for demonstrations, and never evaluated."""
DIALOGUES_FOR_ACTS = 300


def demonstrations(count: int) -> list[Conversation]:
    return [_demonstration(number) for number in trange(count, desc="demonstrations", disable=None, leave=False)]


@cache
def _demonstration(number: int) -> Conversation:
    return converse(_oracle(), SEED, number)


@cache
def _oracle() -> Any:
    return load_pipeline(shipped("pipelines") / "oracle_rule.json").session


def decisions(conversation: Conversation) -> Iterator[tuple[dict[str, Any], list[list[str]]]]:
    """Each ConvLab state that the policy saw, and the acts that it chose."""
    empty = {slot.key: "" for slot in multiwoz_schema().slots}
    last: list[list[str]] = []
    booked: dict[str, Any] = {}
    for exchange in conversation.exchanges:
        state = {
            "user_action": [list(act) for act in exchange.heard_acts],
            "system_action": last,
            "belief_state": nest(empty | exchange.state),
            "booked": booked,
            "terminated": exchange is conversation.exchanges[-1],
        }
        # A vectoriser works out for itself which wish could not be met, and masks any act that says so.
        last = [list(Act(*act[:2]) if act.intent == "nooffer" else act) for act in exchange.system_acts]
        booked = booked | {act.domain: [{}] for act in exchange.system_acts if act.intent == "book"}
        yield state, last


def as_data_set() -> dict[str, list[dict[str, Any]]]:
    """The demonstrations' acts, shaped as ConvLab's `load_dataset` gives them."""
    turns = [
        {"speaker": speaker, "dialogue_acts": {"categorical": [Act(*act)._asdict() for act in acts]}}
        for conversation in demonstrations(DIALOGUES_FOR_ACTS)
        for state, chosen in decisions(conversation)
        for speaker, acts in (("user", state["user_action"]), ("system", chosen))
    ]
    return {"train": [{"turns": turns}]}
