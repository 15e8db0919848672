"""The fast recipe's heads. All slots share them, and each slot reads the tokens by attention, not [CLS] alone."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from convlab_msp.msp.network.encoder import attend, split_heads
from convlab_msp.msp.network.heads import Heads, Pool, Question
from convlab_msp.msp.pool import SETTLED
from convlab_msp.msp.settings import GATES, Settings
from convlab_msp.msp.tensors import LOW
from convlab_msp.schema import Schema

WIDTH, EDGE_WIDTH, READERS, NEIGHBOUR_HEADS = 256, 128, 8, 4


def _feed_forward() -> nn.Module:
    return nn.Sequential(nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH))


def _for_each_slot(by_turn: Tensor, slots: int) -> Tensor:
    """(..., T, L) to (..., T * S, L). A single turn is left to broadcast."""
    if int(by_turn.size(-2)) == 1:
        return by_turn
    return by_turn.unsqueeze(-2).expand(*by_turn.shape[:-1], slots, -1).flatten(-3, -2)


class AttentiveHeads(Heads):
    choice_ids: Tensor

    def __init__(self, schema: Schema, settings: Settings, width: int) -> None:
        super().__init__(schema, settings)
        slots, choices = self.impossible_choices.shape
        self.token_features = nn.Linear(width, 2 * WIDTH + 2 * EDGE_WIDTH)
        self.slot_name = nn.Linear(width, 2 * WIDTH)
        self.slot = nn.Parameter(torch.randn(slots, 2 * WIDTH) * 0.1)
        self.value = nn.Linear(width, 2 * WIDTH)
        self.age = nn.Embedding(SETTLED + 1, 2 * WIDTH)
        self.own_entry = nn.Parameter(torch.randn(WIDTH) * 0.3)
        self.summary = nn.Linear(width, WIDTH)
        self.query, self.heard, self.pointed, self.fuse, self.point = (nn.Linear(WIDTH, WIDTH) for _ in range(5))
        self.reach = nn.Parameter(torch.tensor([6, 4, 4, 2, 1, 0.5, 0.25, 0.1]).view(READERS, 1, 1))
        self.edges = nn.Linear(WIDTH, 2 * EDGE_WIDTH)
        self.recency = nn.Parameter(torch.tensor(0.5))
        self.neighbours = nn.Linear(WIDTH, 3 * EDGE_WIDTH)
        self.from_neighbours = nn.Linear(EDGE_WIDTH, WIDTH)
        self.think = nn.ModuleList(_feed_forward() for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(5))
        self.gate = nn.Linear(WIDTH, len(GATES))
        nn.init.normal_(self.age.weight, std=0.1)
        # Slots with the same value share its weights. Number 0 is the class that says to read the span.
        known = sorted({value for slot in schema.slots for value in settings.choices(slot)})
        ids = [[1 + known.index(value) for value in settings.choices(slot)] for slot in schema.slots]
        self.register_buffer("choice_ids", torch.tensor([row + [0] * (choices - len(row)) for row in ids]))
        self.choices = nn.Parameter(torch.randn(1 + len(known), WIDTH) * 0.02)

    def read(self, tokens: Tensor) -> list[Tensor]:
        keys, contents, starts, ends = self.token_features(tokens).split([WIDTH, WIDTH, EDGE_WIDTH, EDGE_WIDTH], -1)
        return [split_heads(keys, READERS), split_heads(contents, READERS), starts, ends]

    def forward(self, question: Question, read: list[Tensor]) -> tuple[Tensor, ...]:
        keys, contents, starts, ends = read
        rows, slots, width = question.ages.size(0), int(question.ages.size(2)), int(question.slots.size(-1))
        by_turn, flat = (rows, -1, slots, WIDTH), (rows, -1, WIDTH)

        names = functional.layer_norm(question.slots, (width,))[None]  # With three axes it exports as the others do.
        slot, as_source = (self.slot_name(names) + self.slot).chunk(2, -1)
        values = self.value(functional.layer_norm(question.values, (width,))) + self.age(question.ages)
        own, entry = (values * (question.sources[..., :1] >= 0)).chunk(2, -1)  # (B, T, S, W)
        is_own = question.sources == torch.arange(slots, device=slot.device).unsqueeze(-1)
        entry = entry + as_source
        pool = Pool(torch.cat([entry, entry + self.own_entry], 2), question.sources + is_own * slots)

        # Each slot looks over the window with a query made of itself, the turn and its last value.
        hidden, age = (question.distance < 0) * LOW, question.distance.clamp(min=0).log1p()  # (B, T, L)
        state = self.norms[0](slot + self.summary(question.summary).unsqueeze(2) + own).reshape(flat)
        bias = _for_each_slot(hidden.unsqueeze(1) - self.reach * age.unsqueeze(1), slots)
        state = self.norms[1](state + self.heard(attend(split_heads(self.query(state), READERS), keys, contents, bias)))
        state = self.norms[2](state + self.think[0](state))

        prior = _for_each_slot(hidden - self.recency * age, slots)
        from_start, from_end = (self.edges(state) * EDGE_WIDTH**-0.5).chunk(2, -1)
        start = (from_start @ starts.transpose(1, 2)).float() + prior  # (B, T * S, L)
        end = (from_end @ ends.transpose(1, 2)).float() + prior

        # The gate then sees the words that it would copy, the pool, and what the other slots have found.
        pointed = (start.softmax(-1).to(contents.dtype).unsqueeze(1) @ contents).transpose(1, 2).reshape(flat)
        fused = pool.fuse(self.fuse(state).reshape(by_turn) * WIDTH**-0.5)
        state = self.norms[3](state + self.pointed(pointed) + fused.reshape(flat)).reshape(-1, slots, WIDTH)
        asking, offering, offered = split_heads(self.neighbours(state), 3 * NEIGHBOUR_HEADS).split(NEIGHBOUR_HEADS, 1)
        state = state + self.from_neighbours(attend(asking, offering, offered, None))
        state = self.norms[4](state + self.think[1](state)).reshape(by_turn)

        pointer = pool.score(self.point(state) * WIDTH**-0.5)
        by_slot = state.reshape(-1, slots, WIDTH).transpose(0, 1) @ self.choices[self.choice_ids].transpose(1, 2)
        choice = by_slot.transpose(0, 1).reshape(rows, -1, *self.choice_ids.shape) + self.impossible_choices
        by_token = (rows, state.size(1), slots, -1)
        return self.gate(state), pointer, choice, start.reshape(by_token), end.reshape(by_token)
