"""ConvLab's rule policy behind today's state and act names."""

import contextlib
from typing import Any

from convlab.policy import Policy

from convlab_msp.simulation import prepare
from convlab_msp.simulation.act_names import normalize_domain_slot_value, old_act
from convlab_msp.simulation.world import DOMAINS, database_field, database_spelling


class BridgedRulePolicy(Policy):
    """The system's rule policy, which still speaks the old names. This class only translates, in and out."""

    def __init__(self) -> None:
        prepare()
        from convlab.policy.rule.multiwoz.rule_based_multiwoz_bot import RuleBasedMultiwozBot

        self.bot = RuleBasedMultiwozBot()

    def init_session(self) -> None:
        self.bot.init_session()

    def predict(self, state: dict[str, Any]) -> list[list[str]]:
        # The bot takes "I do not need to book" for a new wish, and offers the booking again without end.
        heard = [act for act in state["user_action"] if act[2].lower() != "notbook"]
        old_state = {
            "belief_state": _old_belief_state(state["belief_state"]),
            "user_action": [old_act(*act) for act in heard],
            "request_state": {},
        }
        acts = []
        for intent, domain, slot, value in self.bot.predict(old_state):
            if domain == "Booking":
                booked = _booked_domain(heard, state["belief_state"])
                acts += [["book", booked, "", ""], ["inform", booked, "ref", value]]
                continue
            # A few of the bot's acts, such as an attraction's booking reference, have no unified name.
            with contextlib.suppress(KeyError):
                acts.append([intent.lower(), *normalize_domain_slot_value(domain, slot, str(value))])
        return acts


def _booked_domain(heard: list[list[str]], belief_state: dict[str, dict[str, str]]) -> str:
    """The bot books as soon as it hears a booking's details, and does not say for which domain."""
    booking = [domain for _, domain, slot, _ in heard if slot.startswith("book ")]
    filled = [domain for domain, slots in belief_state.items() if any(slots[s] for s in slots if s.startswith("book "))]
    return (booking or filled or [heard[-1][1]])[-1]


def _old_belief_state(belief_state: dict[str, dict[str, str]]) -> dict[str, Any]:
    old: dict[str, Any] = {domain: {"book": {"booked": []}, "semi": {}} for domain in DOMAINS}
    for domain in DOMAINS:
        for slot, value in belief_state.get(domain, {}).items():
            field = database_field(slot)
            old[domain]["book" if slot.startswith("book ") else "semi"][field] = database_spelling(domain, field, value)
    return old
