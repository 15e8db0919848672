"""The paper's heads, equations 1 to 7. Every slot has its own parameters, stacked on the first axis."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from convlab_msp.msp.network.heads import Heads, Pool, Question
from convlab_msp.msp.settings import GATES, Settings
from convlab_msp.msp.tensors import LOW
from convlab_msp.schema import Schema


class PerSlotLinear(nn.Module):
    def __init__(self, slots: int, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(slots, inputs, outputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.bias = nn.Parameter(torch.zeros(slots, outputs)) if bias else None

    def forward(self, vectors: Tensor) -> Tensor:
        """(B, T, S, inputs) to (B, T, S, outputs)."""
        slots, inputs, outputs = (int(size) for size in self.weight.shape)
        by_slot = vectors.reshape(-1, slots, inputs).transpose(0, 1) @ self.weight
        result = by_slot.transpose(0, 1).reshape(vectors.size(0), -1, slots, outputs)
        return result if self.bias is None else result + self.bias


class PaperHeads(Heads):
    def __init__(self, schema: Schema, settings: Settings, width: int) -> None:
        super().__init__(schema, settings)
        slots, choices = self.impossible_choices.shape
        self._rereads = settings.reread_bonus > 0
        self.fused = PerSlotLinear(slots, width, width, bias=False)
        self.type_of_hit = PerSlotLinear(slots, width, len(GATES))
        self.mention = PerSlotLinear(slots, width, width, bias=False)
        self.category = PerSlotLinear(slots, width, choices)
        self.edges = nn.Linear(width, 2 * slots)
        for bilinear in (self.fused, self.mention):
            bilinear.weight.data *= width**-0.5  # So that every entry of a pool starts about as likely.

    def read(self, tokens: Tensor) -> list[Tensor]:
        return [self.edges(tokens)]  # Equation 5: (B, L, 2 * S)

    def forward(self, question: Question, read: list[Tensor]) -> tuple[Tensor, ...]:
        summary = question.summary.unsqueeze(2)  # (B, T, 1, H)
        # Bare word embeddings are a tenth as long as [CLS], and the gate would hardly see them in the sum.
        pool = Pool(functional.layer_norm(question.values, (int(question.values.size(-1)),)), question.sources)
        fused = pool.fuse(self.fused(question.slots + summary))  # Equation 1
        gate = self.type_of_hit(fused + summary)  # Equation 2
        pointer = pool.score(self.mention(summary.expand_as(fused)))  # Equation 3
        # Rehearsing kept values teaches this head to copy the pool, and a second reading would only repeat the first.
        evidence = summary.expand_as(fused) if self._rereads and not self.training else fused + summary
        choice = self.category(evidence) + self.impossible_choices  # Equation 4
        hidden = (question.distance < 0).unsqueeze(2) * LOW  # (B, T, 1, L)
        start, end = (read[0].transpose(1, 2).unsqueeze(1).float() + hidden).chunk(2, 2)  # Equations 6 and 7
        return gate, pointer, choice, start, end
