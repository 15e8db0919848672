"""What the user does in a turn, from the same encoder pass: one yes-or-no logit for each known act."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from convlab_msp.dialogue import Act
from convlab_msp.msp.tensors import LOW

WIDTH = 256


class ActHead(nn.Module):
    """Asking for a phone number sounds alike in every domain, so an act's logit adds a score for its intent and slot,
    one for its domain, and one of its own. Each is read off the best of the user's tokens and off [CLS]."""

    parts: Tensor

    def __init__(self, acts: Sequence[Act], width: int) -> None:
        super().__init__()
        named = [
            [("does", act.intent, act.slot), ("domain", act.domain), ("act", *act)] for act in (*acts, Act("", ""))
        ]
        names = sorted({name for parts in named for name in parts})
        self.register_buffer("parts", torch.tensor([[float(name in parts) for parts in named] for name in names]))
        self.token = nn.Linear(width, WIDTH)
        self.summary = nn.Linear(width, WIDTH)
        self.score = nn.Linear(WIDTH, len(names))
        self.own = nn.Linear(width, len(named))
        nn.init.constant_(self.own.bias, -5.0)

    def forward(self, tokens: Tensor, summary: Tensor, said_now: Tensor) -> Tensor:
        """`tokens` (B, N, H), `summary` (B, T, H) and the mask `said_now` (B, T, N) to (B, T, A + 1)."""
        hidden = (~said_now).unsqueeze(-1) * LOW
        pooled = (self.token(tokens).unsqueeze(1) + hidden).max(2).values.clamp(min=-10)  # (B, T, W)
        shared = self.score(nn.functional.gelu(pooled + self.summary(summary))) @ self.parts
        return shared + (self.own(tokens).unsqueeze(1) + hidden).max(2).values
