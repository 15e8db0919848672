"""Three encoders that share one BiLSTM, and the one decoder of all three levels.

Shapes: B turns, L tokens, N decoder steps, H hidden units, V symbols.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from convlab_msp.comer.batching import by_length, joined, mask_of, padded
from convlab_msp.comer.foresight import Foresight
from convlab_msp.comer.frozen import FrozenEncoder
from convlab_msp.comer.symbols import Symbols
from convlab_msp.dialogue import State
from convlab_msp.errors import InputError

_COPY_SCALE = 4.0


@dataclass(frozen=True)
class Settings:
    """The defaults are COMER's. `docs/generator.md` describes each."""

    hidden_size: int = 512
    dropout: float = 0.5
    heads: int = 1
    copying: bool = False
    foresight: bool = False

    def __post_init__(self) -> None:
        if self.heads < 1 or self.hidden_size % (2 * self.heads):
            raise InputError("hidden_size must be a multiple of twice the heads")


class Heard(NamedTuple):
    system: str
    user: str
    last_state: State


class Source(NamedTuple):
    """One of the three encoded inputs."""

    vectors: Tensor  # (B, L, H)
    symbols: Tensor  # (B, L)
    mask: Tensor  # (B, L)


class Memory(NamedTuple):
    sources: list[Source]
    table: Tensor  # (V, H), the static table in the decoder's width
    belongs: Tensor | None  # (B, C), from `Foresight`


class BiLSTM(nn.Module):
    """Each direction is an LSTM of its own, because torch's fast kernel cannot read padded rows backwards."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(nn.LSTM(width, width // 2, batch_first=True) for _ in range(4))
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        backwards = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.size(1), device=mask.device)) % mask.size(1)
        for ahead, behind in (self.lstms[:2], self.lstms[2:]):
            given = self.dropout(vectors)
            vectors = vectors + torch.cat([ahead(given)[0], behind(given[rows, backwards])[0][rows, backwards]], -1)
        return vectors


class Generator(nn.Module):
    table: Tensor

    def __init__(self, frozen: FrozenEncoder, symbols: Symbols, settings: Settings) -> None:
        super().__init__()
        width, given = settings.hidden_size, frozen.bert.config.dim
        self.frozen, self.symbols, self.settings = frozen, symbols, settings
        self.register_buffer("table", torch.zeros(len(symbols.words), given))
        self.contextual, self.static = (nn.Sequential(nn.Linear(given, width), nn.LayerNorm(width)) for _ in range(2))
        self.encoder = BiLSTM(width, settings.dropout)
        self.lstm = nn.LSTM(width, width, 2, batch_first=True)
        self.queries = nn.ModuleList(nn.Linear(width, width) for _ in range(3))
        self.found = nn.ModuleList(nn.Linear(width, width) for _ in range(3))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(4))
        layers = [nn.Linear(inputs, width) for inputs in (4 * width, width, width, width)]
        for layer in layers:
            nn.init.kaiming_normal_(layer.weight)
        self.mix = nn.Sequential(*(module for layer in layers for module in (layer, nn.ReLU())))
        self.condition, self.score = nn.Linear(width, width), nn.Linear(width, width)
        self.copy = nn.Linear(width, 3) if settings.copying else None
        self.foresight = Foresight(symbols, width) if settings.foresight else None
        self.dropout = nn.Dropout(settings.dropout)
        self._settled_table: Tensor | None = None
        self.register_load_state_dict_post_hook(Generator._unsettle)

    def _unsettle(self, *_: object) -> None:
        self._settled_table = None

    def _narrow_table(self) -> Tensor:
        """The static table in the decoder's width. It costs more than a turn's decoding, so tracking keeps it."""
        if self.training:
            self._unsettle()
            return self.static(self.table)
        if self._settled_table is None or self._settled_table.device != self.table.device:
            self._settled_table = self.static(self.table).detach()
        return self._settled_table

    def fill_table(self) -> None:
        self.table.copy_(self.frozen.static(self.symbols.words))

    def encode(self, turns: Sequence[Heard]) -> Memory:
        texts = [turn.system for turn in turns] + [turn.user for turn in turns]
        said = [self.frozen.marked(self.symbols.pieces(text)) for text in texts]
        states = [self.symbols.sequence(turn.last_state) for turn in turns]
        symbols, lengths = joined([*map(self.symbols.of_pieces, said), *states], self.table.device)
        table, spoken = self._narrow_table(), self.contextual(self.frozen(said))
        vectors = by_length(self.encoder, torch.cat([spoken, table[symbols[len(spoken) :]]]), lengths, rows=48)
        masks = list(map(mask_of, lengths.chunk(3)))
        sizes = [int(mask.sum()) for mask in masks]
        parts = zip(vectors.split(sizes), symbols.split(sizes), masks, strict=True)
        sources = [Source(padded(part, mask), padded(ids, mask), mask) for part, ids, mask in parts]
        return Memory(sources, table, self._foresee(self.foresight, sources, table) if self.foresight else None)

    def _foresee(self, foresight: Foresight, sources: list[Source], table: Tensor) -> Tensor:
        state = sources[-1].symbols
        held = (state.unsqueeze(-1) == torch.arange(foresight.size, device=state.device)).any(1)
        queries, _ = self._attend(foresight.queries(table, held).flatten(0, 1), torch.ones_like(held), sources)
        return foresight.belongs(torch.cat(queries[1:], -1).unflatten(0, held.shape), held)

    def _attend(self, query: Tensor, steps: Tensor, sources: list[Source]) -> tuple[list[Tensor], list[Tensor]]:
        """`query` (N, H) before and after each input in turn, and its first head's weights (N, L) on each. The mask
        `steps` (B, most steps in a turn) says which turn each belongs to."""
        heads, queries, attended = self.settings.heads, [self.norms[3](query)], []
        for source, ask, found, norm in zip(sources, self.queries, self.found, self.norms, strict=False):
            asking, vectors = (
                each.unflatten(-1, (heads, -1)).transpose(1, 2)
                for each in (padded(ask(queries[-1]), steps), source.vectors)
            )
            scores = asking @ vectors.transpose(2, 3) * asking.size(-1) ** -0.5
            weights = scores.masked_fill(~source.mask[:, None, None], -torch.inf).softmax(-1)
            queries.append(
                norm(queries[-1] + self.dropout(found((weights @ vectors).transpose(1, 2)[steps].flatten(1))))
            )
            attended.append(weights[:, 0][steps])
        return queries, attended

    def decode(
        self,
        memory: Memory,
        turns: Sequence[int],
        inputs: Sequence[Sequence[int]],
        conditions: Tensor | None,
        last_only: bool = False,
    ) -> tuple[Tensor, Tensor]:
        """One level's sequences, all together: the outputs (N, H) and logits (N, V) after each of their `inputs`,
        or after the last only.

        `turns` says, in rising order, which turn each belongs to. Its first input is its parent, and its condition the
        output that produced that parent.
        """
        symbols, lengths = joined(inputs, self.table.device)
        embedded = memory.table[symbols]
        query = embedded + by_length(lambda rows, _: self.lstm(rows)[0], embedded, lengths, rows=128)
        ends = lengths.cumsum(0)
        parents = symbols[ends - lengths]
        if last_only:
            query, symbols, lengths = query[ends - 1], symbols[ends - 1], torch.ones_like(lengths)
        if conditions is not None:
            query = query + self.condition(conditions).repeat_interleave(lengths, 0)
        owners = torch.tensor(turns, device=symbols.device).repeat_interleave(lengths)
        steps = mask_of(owners.bincount(minlength=len(memory.sources[0].mask)))
        queries, attended = self._attend(query, steps, memory.sources)
        outputs = self.mix(torch.cat([*(earlier.detach() for earlier in queries[:3]), queries[3]], -1))
        logits = (self.score(outputs) @ memory.table.T * query.size(1) ** -0.5).float()
        if self.copy:
            gains = (1 + self.copy(outputs)).split(1, -1)
            for source, weights, gain in zip(memory.sources, attended, gains, strict=True):
                logits = logits.scatter_add(1, source.symbols[owners], (_COPY_SCALE * gain * weights).float())
        if self.foresight and memory.belongs is not None and inputs[0][0] not in self.symbols.slots:
            prior = self.foresight.prior(memory.belongs[owners], parents.repeat_interleave(lengths), symbols)
            logits = logits[:, : self.foresight.size] + prior
        return outputs, logits
