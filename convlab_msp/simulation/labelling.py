"""Simulated conversations as training dialogues, labelled from the simulated user's own acts."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.dialogue import Act, Dialogue, State, Turn
from convlab_msp.simulation.conversation import Conversation


def meant_states(conversation: Conversation) -> Iterator[State]:
    """After each turn, the state that the user has asked for, whatever the system understood."""
    state: State = {}
    for exchange in conversation.exchanges:
        for act in exchange.user_acts:
            if act.intent == "inform" and (act.domain, act.slot) in multiwoz_schema():
                state = state | {(act.domain, act.slot): _meant(act, state)}
        state = {key: value for key, value in state.items() if value}
        yield state


def _meant(act: Act, state: State) -> str:
    """The act's value, with "the same day" and "same area as the hotel" looked up."""
    if "same" not in act.value.split():
        return act.value
    sources = [key for key in state if key in multiwoz_schema()[act.domain, act.slot].inherits_from]
    named = [key for key in sources if key[0] in act.value]
    return state[(named or sources)[-1]] if sources else ""


def as_dialogue(conversation: Conversation) -> Dialogue:
    """The conversation in the plain format. ConvLab's templates word the turns of a user who spoke in acts."""
    turns, system = [], ""
    for exchange, state in zip(conversation.exchanges, meant_states(conversation), strict=True):
        user = exchange.user or _user_templates().generate([list(act) for act in exchange.user_acts])
        turns.append(Turn(system, user, state, exchange.user_acts))
        system = exchange.system
    return Dialogue(f"simulated-{conversation.id}", tuple(turns))


@cache
def _user_templates() -> Any:
    from convlab.nlg.template.multiwoz import TemplateNLG

    return TemplateNLG(is_user=True)
