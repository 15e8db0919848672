"""What the generator can write, and states as trees of it.

A symbol is a number: the end mark, `dontcare`, a domain, a slot, or a word piece that some known value has.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from convlab_msp.dialogue import DONTCARE, SlotKey, State
from convlab_msp.inventory import Inventory
from convlab_msp.schema import Slot

END, ANY, OTHER = range(3)
"""END also stands for the root. OTHER is any word of a turn that is no symbol; it is never written."""

LONGEST_VALUE = 24


class Symbols:
    def __init__(self, inventory: Inventory, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._speller = inventory.speller
        slots = sorted(inventory.schema.slots, key=lambda slot: -inventory.counts.get(slot.key, 0))
        counts: Counter[str] = Counter()
        for slot in slots:
            counts[slot.domain] += inventory.counts.get(slot.key, 0)
        self._domains = {domain: number for number, (domain, _) in enumerate(counts.most_common(), OTHER + 1)}
        self.slots = dict(enumerate(slots, OTHER + 1 + len(counts)))
        self.parents = dict.fromkeys(self._domains.values(), END)
        self.parents |= {symbol: self._domains[slot.domain] for symbol, slot in self.slots.items()}
        values = {value for slot in slots for value in self._possible(slot)}
        pieces = sorted({piece for value in values for piece in self.pieces(value)})
        names = ["[SEP]", "do not care", "[UNK]", *self._domains, *(f"{slot.domain} {slot.name}" for slot in slots)]
        self.words = [[tokenizer.token_to_id(name)] if name[0] == "[" else self.pieces(name) for name in names]
        """For each symbol, the word pieces whose vectors it takes."""
        self._of_piece = {piece: number for number, piece in enumerate(pieces, len(self.words))}
        self.words += [[piece] for piece in pieces]
        opening = [n for piece, n in self._of_piece.items() if tokenizer.id_to_token(piece)[:2] != "##"]
        self._first_of_a_value, self._next_of_a_value = (
            np.array([ANY, *opening]),
            np.array([END, *self._of_piece.values()]),
        )
        self._choices = {
            slot.key: {tuple(self._written(value)): value for value in slot.values}
            for slot in slots
            if slot.categorical
        }

    def _possible(self, slot: Slot) -> list[str]:
        numbers = {"time": [f"{n:02}:" for n in range(60)], "number": list(map(str, range(100)))}
        return [*slot.values, *self._speller.tables[slot.key].values(), *numbers.get(slot.kind, ())]

    def pieces(self, text: str) -> list[int]:
        # A lone surrogate, as left by half an emoji, is no text to the tokenizer.
        return self.tokenizer.encode(text.encode(errors="ignore").decode(), add_special_tokens=False).ids

    def of_pieces(self, pieces: Sequence[int]) -> list[int]:
        return [self._of_piece.get(piece, OTHER) for piece in pieces]

    def _written(self, value: str) -> list[int]:
        written = [ANY] if value == DONTCARE else self.of_pieces(self.pieces(value))
        return [symbol for symbol in written if symbol != OTHER][:LONGEST_VALUE]

    def tree(self, state: State) -> dict[int, dict[int, list[int]]]:
        """Domains' symbols, their slots' symbols and each slot's value, the commonest in training first."""
        tree: dict[int, dict[int, list[int]]] = {}
        for symbol, slot in self.slots.items():
            if slot.key in state and (value := self._written(state[slot.key].split("|")[0])):
                tree.setdefault(self._domains[slot.domain], {})[symbol] = value
        return dict(sorted(tree.items()))

    def sequence(self, state: State) -> list[int]:
        """The state written out, as the encoder reads it."""
        written = [END]
        for domain, slots in self.tree(state).items():
            written += [domain, *(symbol for slot, value in slots.items() for symbol in (slot, *value, END))]
        return written

    def allowed(self, parent: int, written: Sequence[int]) -> list[int] | np.ndarray:
        """What may follow `written` under `parent`. Whichever is taken, the sequence ends and is well formed."""
        if parent not in self.slots:
            left = [symbol for symbol, above in self.parents.items() if above == parent and symbol not in written]
            return [END] * (parent == END or bool(written)) + left
        if ANY in written or len(written) == LONGEST_VALUE:
            return [END]
        if choices := self._choices.get(self.slots[parent].key):
            begun = [(*value, END) for value in choices if value and list(value[: len(written)]) == list(written)]
            return [ANY] * (not written) + sorted({value[len(written)] for value in begun})
        return self._next_of_a_value if written else self._first_of_a_value

    def value(self, key_symbol: int, written: Sequence[int]) -> tuple[SlotKey, str | None]:
        """A slot and its value as people write it, or None for a time or number that is neither."""
        slot = self.slots[key_symbol]
        if ANY in written or slot.categorical:
            return slot.key, self._choices.get(slot.key, {}).get(tuple(written), DONTCARE)
        text = " ".join(self.tokenizer.id_to_token(self.words[symbol][0]) for symbol in written)
        text = re.sub(r" ##| ?([:'/-]) ?| ([.,!?])", r"\1\2", text)
        spelt = self._speller.read(slot, text, 0, len(text))
        return slot.key, spelt.value if spelt.recognised or slot.kind == "text" else None
