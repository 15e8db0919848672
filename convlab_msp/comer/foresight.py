"""Each domain and slot says, before anything is written, whether it belongs in the state.

A step that writes "the next slot" must otherwise find every mentioned slot with one look at the turn, and that takes
far longer to learn. Shapes are as in `network.py`; C counts the symbols up to the last slot.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from convlab_msp.comer.symbols import END, Symbols

_NEVER = -1e4


class Foresight(nn.Module):
    children_of: Tensor

    def __init__(self, symbols: Symbols, width: int) -> None:
        super().__init__()
        self.size = max(symbols.slots) + 1
        children_of = torch.zeros(self.size, self.size)
        for child, parent in symbols.parents.items():
            children_of[parent, child] = 1
        self.register_buffer("children_of", children_of, persistent=False)
        self.own = nn.Parameter(torch.randn(self.size, width) * 0.5)
        self.held = nn.Parameter(torch.randn(width))
        self.judge = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, 1))
        self.bias = nn.Parameter(torch.tensor([-3.0, 4.0]))

    def queries(self, table: Tensor, held: Tensor) -> Tensor:
        """(B, C, H). `held` (B, C) is 1 for the symbols that the last state has."""
        return table[: self.size] + self.own + held.unsqueeze(-1) * self.held

    def belongs(self, found: Tensor, held: Tensor) -> Tensor:
        """The logits (B, C), from what the queries `found` in the three inputs (B, C, 3H)."""
        return self.judge(found).squeeze(-1).float() + self.bias[held.long()]

    def prior(self, belongs: Tensor, parents: Tensor, last: Tensor) -> Tensor:
        """For steps that follow the symbols `last` under `parents` (N), the log odds (N, C) of each coming next.

        Children are written in the order of their symbols, so one comes next if it belongs and none before it does.
        """
        left = self.children_of[parents] * (torch.arange(self.size, device=last.device) > last[:, None])
        passed = functional.logsigmoid(-belongs) * left
        odds = (passed.cumsum(1) + belongs).masked_fill(left == 0, _NEVER)
        return odds.index_copy(1, last.new_tensor([END]), passed.sum(1, keepdim=True))
