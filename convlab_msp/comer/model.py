"""The generator behind the `Model` protocol. All that it keeps of a conversation is the last state."""

from dataclasses import dataclass, field
from typing import Any

from convlab_msp.comer.levels import generate
from convlab_msp.comer.network import Generator, Heard
from convlab_msp.dialogue import State
from convlab_msp.inventory import Inventory
from convlab_msp.model import Decision, Step, saved_values


@dataclass(frozen=True)
class LastState:
    state: State = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {"state": [[*key, value] for key, value in self.state.items()]}

    def without_cache(self) -> "LastState":
        return self


class Comer:
    def __init__(self, inventory: Inventory, network: Generator) -> None:
        self.inventory = inventory
        self.schema = inventory.schema
        self.network = network
        self._unknown = network.symbols.tokenizer.token_to_id("[UNK]")

    def start(self) -> LastState:
        return LastState()

    def resume(self, saved: dict[str, Any]) -> LastState:
        return LastState({key: value for key, (value,) in saved_values(saved, "state", (str,), self.schema).items()})

    def step(self, context: LastState, turn: int, system: str, user: str) -> Step:
        if set(self.network.symbols.pieces(user)) <= {self._unknown}:
            return Step(context, {}, [])
        last = context.state
        written = generate(self.network, Heard(system, user, last))
        # The generator has no probability for leaving a slot out, so that counts as an even chance.
        decisions = {key: Decision(None, 0.5) for key in last if key not in written}
        decisions |= {key: Decision(value, sure) for key, (value, sure) in written.items() if value}
        state = last | {key: decision.value for key, decision in decisions.items()}
        return Step(LastState({key: value for key, value in state.items() if value}), decisions, [])
