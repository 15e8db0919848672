"""One simulated conversation, from a seed to ConvLab's verdict."""

import copy
import random
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import torch

from convlab_msp.dialogue import Act, State, flatten

MAX_TURNS = 40


@dataclass(frozen=True)
class Exchange:
    """A user's turn, what the system made of it, and its answer."""

    user: str
    user_acts: tuple[Act, ...]
    heard_acts: tuple[Act, ...]
    state: State
    system: str
    system_acts: tuple[Act, ...]


@dataclass
class Conversation:
    id: str
    goal: dict[str, Any]
    exchanges: list[Exchange] = field(default_factory=list)
    success: bool = False
    complete: bool = False
    book_rate: float | None = None
    inform_counts: tuple[int, int, int] = (0, 0, 0)
    """True positives, false positives and false negatives."""
    domain_success: dict[str, bool] = field(default_factory=dict)
    error: str | None = None


def converse(session: Any, seed: int, number: int) -> Conversation:
    """Runs dialogue `number` of `seed` in a ConvLab `BiSession`. Its goal depends on those two numbers alone."""
    goal = _draw_goal(seed, number)
    conversation = Conversation(f"{seed}-{number}", copy.deepcopy(goal.domain_goals))
    conversation.domain_success = dict.fromkeys(conversation.goal, False)
    if any("book" in wishes for wishes in conversation.goal.values()):
        conversation.book_rate = 0.0
    try:
        session.init_session(goal=goal)
        _talk(session, conversation.exchanges)
        _judge(session.evaluator, conversation)
    except Exception as error:  # Any module may be the user's own, and its failure is a result.
        conversation.error = f"{type(error).__name__}: {error}"
    return conversation


def _draw_goal(seed: int, number: int) -> Any:
    from convlab.policy.rule.multiwoz.policy_agenda_multiwoz import Goal

    generator = _goal_generator()
    random.seed(f"{seed}/{number}")
    np.random.seed(random.getrandbits(32))
    torch.default_generator.manual_seed(random.getrandbits(32))
    while True:
        try:
            return Goal(generator)
        except TypeError:  # ConvLab's generator trips over itself when it drops a train that cannot be booked.
            continue


@cache
def _goal_generator() -> Any:
    from convlab.task.multiwoz.goal_generator import GoalGenerator

    return GoalGenerator()


def _talk(session: Any, exchanges: list[Exchange]) -> None:
    system, user = session.sys_agent, session.user_agent
    reply: Any = [] if user.nlu is None else ""
    for _ in range(MAX_TURNS):
        reply, said, over, _ = session.next_turn(reply)
        state = system.dst.state
        exchanges.append(
            Exchange(
                user=_text(said),
                user_acts=_acts(user.get_out_da()),
                heard_acts=_acts(state["user_action"]),
                state=flatten(state["belief_state"]),
                system=_text(system.history[-1][1]),
                system_acts=_acts(system.get_out_da()),
            )
        )
        if over:
            return


def _text(message: Any) -> str:
    return message if isinstance(message, str) else ""


def _acts(message: Any) -> tuple[Act, ...]:
    return () if isinstance(message, str) else tuple(Act(*act) for act in message)


def _judge(evaluator: Any, conversation: Conversation) -> None:
    evaluator.task_success()
    book_rate = evaluator.book_rate()
    conversation.book_rate = None if book_rate is None else float(book_rate)
    conversation.inform_counts = tuple(evaluator.inform_F1(aggregate=False))
    conversation.domain_success = {domain: bool(evaluator.domain_success(domain)) for domain in conversation.goal}
    conversation.complete = bool(evaluator.complete)
    conversation.success = bool(evaluator.success_strict)
