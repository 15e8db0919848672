"""A BERT encoder that reads the whole history at once, or turn-causally with a cache."""

from collections.abc import Iterator, Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig, BertModel

from convlab_msp.msp.network.packing import Packing, by_row, by_segment
from convlab_msp.msp.tensors import LOW, PADDING_SEGMENT, Text


def split_heads(vectors: Tensor, heads: int) -> Tensor:
    """(B, L, heads * D) to (B, heads, L, D)."""
    return vectors.reshape(vectors.size(0), -1, heads, int(vectors.size(-1)) // heads).transpose(1, 2)


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
    """Attention over split heads, with the heads joined again: (B, Q, heads * D)."""
    heads, size = int(values.size(1)), int(values.size(-1))
    bias = None if bias is None else bias.to(queries.dtype)
    # Plain products export to a lean graph, and in bfloat16 on CPU they train twice as fast as the fused kernel.
    if torch.jit.is_tracing() or (queries.is_cpu and queries.dtype == torch.bfloat16):
        scores = queries * size**-0.5 @ keys.transpose(-1, -2)
        mixed = (scores if bias is None else scores + bias).softmax(-1) @ values
    else:
        mixed = functional.scaled_dot_product_attention(queries, keys, values, bias)
    return mixed.transpose(1, 2).reshape(queries.size(0), -1, heads * size)


def _working_type(tensor: Tensor) -> torch.dtype:
    """The type of products. A bias is as large as the scores, so making it in another type costs a third of them."""
    device = tensor.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else tensor.dtype


def extended(past: Sequence[Tensor], new: Sequence[Tensor]) -> list[Tensor]:
    """Cached tensors with the new tokens added. Tokens are always on the last axis but one."""
    return [torch.cat(pair, -2) for pair in zip(past, new, strict=True)] if past else list(new)


def head_size(config: BertConfig) -> int:
    """A narrowed encoder has lost some heads, so the rest no longer add up to its width."""
    return getattr(config, "head_size", config.hidden_size // config.num_attention_heads)


class Layer(nn.Module):
    def __init__(self, config: BertConfig, dropout: float) -> None:
        super().__init__()
        width = config.hidden_size
        self.heads = config.num_attention_heads
        self.project = nn.Linear(width, 3 * self.heads * head_size(config))
        self.join = nn.Linear(self.heads * head_size(config), width)
        self.widen = nn.Linear(width, config.intermediate_size)
        self.narrow = nn.Linear(config.intermediate_size, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width, config.layer_norm_eps) for _ in range(2))
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, tokens: Tensor, packing: Packing, bias: Tensor | None, past: Sequence[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        queries, *new = split_heads(packing.unpack(self.project(tokens)), 3 * self.heads).split(self.heads, 1)
        keys, values = extended(past, new)
        heard = packing.pack(attend(queries, keys, values, bias))
        tokens = self.norms[0](tokens + self.dropout(self.join(heard)))
        tokens = self.norms[1](tokens + self.dropout(self.narrow(functional.gelu(self.widen(tokens)))))
        return tokens, [keys, values]

    def copy_weights(self, layer: nn.Module) -> None:
        weights = layer.state_dict()
        names = {
            "project": ("attention.self.query", "attention.self.key", "attention.self.value"),
            "join": ("attention.output.dense",),
            "norms.0": ("attention.output.LayerNorm",),
            "widen": ("intermediate.dense",),
            "narrow": ("output.dense",),
            "norms.1": ("output.LayerNorm",),
        }
        self.load_state_dict(
            {
                f"{ours}.{kind}": torch.cat([weights[f"{name}.{kind}"] for name in theirs])
                for ours, theirs in names.items()
                for kind in ("weight", "bias")
            }
        )


class Encoder(nn.Module):
    """With `turn_causal`, a token sees its own segment and earlier ones, and each head subtracts its own multiple of
    log(1 + distance in segments). The lowest `local_layers` see their own segment alone, and so need no cache."""

    def __init__(self, config: BertConfig, turn_causal: bool, local_layers: int = 0, dropout: float = 0.1) -> None:
        super().__init__()
        width = config.hidden_size
        self.turn_causal = turn_causal
        self.local_layers = local_layers
        self.words = nn.Embedding(config.vocab_size, width).requires_grad_(False)
        self.positions = nn.Embedding(config.max_position_embeddings, width)
        self.speakers = nn.Embedding(config.type_vocab_size, width)
        self.norm = nn.LayerNorm(width, config.layer_norm_eps)
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(Layer(config, dropout) for _ in range(config.num_hidden_layers))
        # Each layer has its own, because narrowing keeps other heads in each.
        slopes = torch.logspace(3, -2, config.num_attention_heads, base=2).repeat(len(self.layers), 1)
        self.slopes = nn.Parameter(slopes, requires_grad=False)

    def forward(self, text: Text, past: Sequence[Tensor] = ()) -> tuple[Tensor, list[Tensor]]:
        """The new tokens' vectors (B, N, H), and the keys and values of the layers that look back."""
        tokens = self.words(text.ids) + self.speakers(text.speakers) + self.positions(text.positions)
        # A single segment has no padding, and nothing that is still to come.
        stepping = bool(past) or torch.jit.is_tracing()
        rows = Packing() if stepping else by_row(text)
        tokens = self.dropout(self.norm(rows.pack(tokens)))
        cache: list[Tensor] = []
        for depth, (layer, view) in enumerate(zip(self.layers, self._views(text, rows, stepping), strict=True)):
            looks_back = self.turn_causal and depth >= self.local_layers
            tokens, kept = layer(tokens, *view, past[len(cache) : len(cache) + 2] if looks_back else ())
            cache += kept if looks_back else []
        return rows.unpack(tokens), cache

    def _views(self, text: Text, rows: Packing, stepping: bool) -> Iterator[tuple[Packing, Tensor | None]]:
        """For each layer, which tokens attend together, and what it adds to their scores."""
        keys = text.segments[:, None, None, :]  # (B, 1, 1, L)
        if not self.turn_causal:
            yield from [(rows, (keys == PADDING_SEGMENT) * LOW)] * len(self.layers)
            return
        yield from [(rows, None) if stepping else by_segment(text)] * min(self.local_layers, len(self.layers))
        # All the new tokens of a step are in one segment, the last, so they share one row of the bias.
        queries = text.now if stepping else text.segments
        distance = (queries[:, None, :, None] - keys).float()  # (B, 1, N, L)
        age = distance.clamp(min=0).log1p()
        if not stepping:
            # No slope is so gentle that a token of this age is still seen.
            age = age.masked_fill(distance < 0, LOW**2).to(_working_type(age))
        for depth in range(self.local_layers, len(self.layers)):
            yield rows, -self.slopes[depth].view(-1, 1, 1).to(age.dtype) * age

    def freeze(self, layers: int) -> None:
        """Fixes the lowest layers and all below them, which spares their backward pass."""
        for module in (self.positions, self.speakers, self.norm, self.layers[:layers]) if layers else ():
            module.requires_grad_(False)

    def embed_values(self, pieces: Tensor) -> Tensor:
        """The mean word embedding of each text: (..., P), padded with -1, to (..., H)."""
        present = (pieces >= 0).float()
        weights = present / present.sum(-1, keepdim=True).clamp(min=1)
        return (weights.unsqueeze(-2) @ self.words(pieces.clamp(min=0))).squeeze(-2)

    def copy_weights(self, bert: BertModel) -> None:
        given = bert.embeddings
        self.words.load_state_dict(given.word_embeddings.state_dict())
        self.positions.load_state_dict(given.position_embeddings.state_dict())
        self.speakers.load_state_dict(given.token_type_embeddings.state_dict())
        self.norm.load_state_dict(given.LayerNorm.state_dict())
        for ours, theirs in zip(self.layers, bert.encoder.layer, strict=True):
            cast(Layer, ours).copy_weights(theirs)
