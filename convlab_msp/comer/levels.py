"""The three levels, domains then slots then values: taught from labels, and generated."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from convlab_msp.comer.network import Generator, Heard, Memory
from convlab_msp.comer.symbols import END
from convlab_msp.dialogue import SlotKey, State


class _Node(NamedTuple):
    """A symbol that has been written, the output that produced it, and its probability."""

    symbol: int
    output: Tensor | None
    probability: float


def loss(network: Generator, turns: Sequence[Heard], states: Sequence[State]) -> Tensor:
    """The cross-entropy of every symbol of the states, per turn."""
    memory = network.encode(turns)
    level: list[tuple[int, int, Any]] = [(turn, END, network.symbols.tree(state)) for turn, state in enumerate(states)]
    total, conditions = memory.table.new_zeros((), dtype=torch.float), None
    while level:
        inputs = [[parent, *children] for _, parent, children in level]
        outputs, logits = network.decode(memory, [turn for turn, _, _ in level], inputs, conditions)
        right = torch.tensor([symbol for each in inputs for symbol in (*each[1:], END)], device=logits.device)
        total = total + functional.cross_entropy(logits, right, reduction="sum")
        conditions = outputs[right != END]
        level = [(turn, *child) for turn, _, tree in level if isinstance(tree, dict) for child in tree.items()]
    return total / len(turns)


@torch.no_grad()
def generate(network: Generator, turn: Heard) -> dict[SlotKey, tuple[str | None, float]]:
    """Each slot that is written, with its value and the probability of that."""
    memory = network.encode([turn])
    parents = [_Node(END, None, 1.0)]
    for _ in ("domains", "slots"):
        parents = [node for nodes in _children(network, memory, parents) for node in nodes[:-1]]
    state = {}
    for slot, nodes in zip(parents, _children(network, memory, parents), strict=True):
        key, value = network.symbols.value(slot.symbol, [node.symbol for node in nodes[:-1]])
        state[key] = value, slot.probability * torch.tensor([node.probability for node in nodes]).prod().item()
    return state


def _children(network: Generator, memory: Memory, parents: Sequence[_Node]) -> list[list[_Node]]:
    """Every parent's sequence, with its end mark, decoded greedily and side by side."""
    written: list[list[_Node]] = [[] for _ in parents]
    going = list(range(len(parents)))
    while going:
        inputs = [[node.symbol for node in (parents[row], *written[row])] for row in going]
        conditions = [output for row in going if (output := parents[row].output) is not None]
        outputs, logits = network.decode(
            memory, [0] * len(going), inputs, torch.stack(conditions) if conditions else None, last_only=True
        )
        for row, given, output, scores in zip(going, inputs, outputs, logits.cpu().numpy(), strict=True):
            allowed = np.asarray(network.symbols.allowed(given[0], given[1:]))
            shares = torch.from_numpy(scores[allowed]).softmax(-1)
            written[row].append(_Node(int(allowed[int(shares.argmax())]), output, float(shares.max())))
        going = [row for row in going if written[row][-1].symbol != END]
    return written
