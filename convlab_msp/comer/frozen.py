"""The frozen DistilBERT: contextual vectors for utterances, and static ones for symbols."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import DistilBertModel

from convlab_msp.comer.batching import by_length, joined

Pieces = tuple[int, ...]

SHAPE = ("vocab_size", "max_position_embeddings", "n_layers", "n_heads", "dim", "hidden_dim", "activation")


class FrozenEncoder(nn.Module):
    def __init__(self, bert: DistilBertModel, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.bert = bert.requires_grad_(False).eval()
        self.kept: dict[Pieces, Tensor] | None = None
        """Training sets this to a dict, and each utterance is then encoded once."""
        self._cls, self._sep = map(tokenizer.token_to_id, ("[CLS]", "[SEP]"))

    def train(self, mode: bool = True) -> "FrozenEncoder":
        return self  # Its dropout stays off.

    def marked(self, pieces: Sequence[int]) -> Pieces:
        """An utterance between its marks, cut to its latest pieces if it is longer than DistilBERT can read."""
        return (self._cls, *pieces[2 - self.bert.config.max_position_embeddings :], self._sep)

    def forward(self, utterances: Sequence[Pieces]) -> Tensor:
        """The vectors of marked utterances, end to end."""
        kept = {} if self.kept is None else self.kept
        if new := [pieces for pieces in dict.fromkeys(utterances) if pieces not in kept]:
            # Half precision halves what training keeps. Tracking rounds too, so that both see the same.
            kept.update(zip(new, self._encode(new).half().cpu().split(list(map(len, new))), strict=True))
        return torch.cat([kept[pieces] for pieces in utterances]).to(self.bert.device).float()

    def static(self, words: Sequence[Sequence[int]]) -> Tensor:
        """For each list of pieces, the mean of the vectors that they have alone."""
        pieces = sorted({piece for each in words for piece in each})
        alone = dict(zip(pieces, self._encode([self.marked([piece]) for piece in pieces])[1::3], strict=True))
        table = torch.stack([torch.stack([alone[piece] for piece in each]).mean(0) for each in words])
        # Words alone all point much the same way, and what they share tells none from another.
        return (table - table.mean(0)) / table.std(0)

    @torch.no_grad()
    def _encode(self, utterances: Sequence[Pieces]) -> Tensor:
        return by_length(lambda ids, mask: self.bert(ids, mask)[0], *joined(utterances, self.bert.device), rows=24)
