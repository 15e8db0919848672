"""Rates over simulated conversations, and why the failed ones failed."""

from collections import Counter, defaultdict
from typing import Any

from convlab_msp.dialogue import DONTCARE, State, nest
from convlab_msp.scoring.counts import f1
from convlab_msp.scoring.intervals import bootstrap_interval, wilson_interval
from convlab_msp.simulation.conversation import Conversation
from convlab_msp.simulation.labelling import meant_states
from convlab_msp.simulation.world import database_field, database_spelling


def failure_cause(conversation: Conversation) -> str | None:
    """The earliest link of the pipeline that went wrong in a domain that failed."""
    if conversation.success:
        return None
    if conversation.error:
        return f"error: {conversation.error}"
    failed = {domain for domain, success in conversation.domain_success.items() if not success}
    pairs = list(zip(conversation.exchanges, meant_states(conversation), strict=True))
    if any(_wishes(meant, failed) != _wishes(exchange.state, failed) for exchange, meant in pairs):
        return "the state differed from what the user asked for"
    for exchange in conversation.exchanges:
        heard = {act[:3] for act in exchange.heard_acts}
        if any(act.intent == "request" and act.domain in failed and act[:3] not in heard for act in exchange.user_acts):
            return "a request was not heard"
    if any(act.intent == "nooffer" for exchange in conversation.exchanges[-2:] for act in exchange.system_acts):
        return "the policy found nothing to offer"
    if not conversation.complete:
        return "the policy left a request or booking open"
    return "the policy's answers or booking did not fit the goal"


def _wishes(state: State, domains: set[str]) -> State:
    return {
        (domain, slot): database_spelling(domain, database_field(slot), value)
        for (domain, slot), value in state.items()
        if domain in domains and value != DONTCARE
    }


def transcript(conversation: Conversation) -> dict[str, Any]:
    turns = [{**vars(exchange), "state": nest(exchange.state)} for exchange in conversation.exchanges]
    outcome = {"success": conversation.success, "failure": failure_cause(conversation)}
    return {"id": conversation.id, "goal": conversation.goal, **outcome, "exchanges": turns}


class Outcomes:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._book_rates: list[float] = []
        self._domains: dict[str, list[bool]] = defaultdict(list)
        self._failures: dict[str, list[str]] = defaultdict(list)

    def add(self, conversation: Conversation) -> None:
        self._counts.update(
            dialogues=1,
            success=int(conversation.success),
            complete=int(conversation.complete),
            errors=int(conversation.error is not None),
            turns=len(conversation.exchanges),
            **dict(zip(("tp", "fp", "fn"), conversation.inform_counts, strict=True)),
        )
        if conversation.book_rate is not None:
            self._book_rates.append(conversation.book_rate)
        for domain, success in conversation.domain_success.items():
            self._domains[domain].append(success)
        if cause := failure_cause(conversation):
            self._failures[cause].append(conversation.id)

    def summary(self) -> dict[str, Any]:
        counts, books = self._counts, self._book_rates
        summary: dict[str, Any] = {"dialogues": counts["dialogues"]}
        for name in ("success", "complete"):
            summary[f"{name}_rate"] = counts[name] / counts["dialogues"]
            summary[f"{name}_interval"] = wilson_interval(counts[name], counts["dialogues"])
        return summary | {
            "book_rate": sum(books) / len(books) if books else None,
            "book_interval": bootstrap_interval(books, [1] * len(books)) if books else None,
            "inform_f1": f1(counts["tp"], counts["fp"], counts["fn"]),
            "mean_turns": counts["turns"] / counts["dialogues"],
            "errors": counts["errors"],
            "domains": {domain: sum(results) / len(results) for domain, results in sorted(self._domains.items())},
            "failures": dict(sorted(self._failures.items(), key=lambda failure: -len(failure[1]))),
        }
