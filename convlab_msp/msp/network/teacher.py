"""One training step of MSP: from dialogues to the loss."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from convlab_msp.dialogue import Dialogue
from convlab_msp.msp.model import MSP
from convlab_msp.msp.network.loss import LossWeights, total_loss
from convlab_msp.msp.network.network import Reading, TorchNetwork, as_arrays
from convlab_msp.msp.pool import Memory, Mention, Moment, remember
from convlab_msp.msp.rows import Row, rows_of, stacked
from convlab_msp.msp.segments import END
from convlab_msp.msp.targets import Labeller, Targets
from convlab_msp.msp.tensors import PADDING_SEGMENT, Logits, Pools, Text
from convlab_msp.values.alignment import shared_aligner

TEXT_PADDING = Text(0, 0, 0, PADDING_SEGMENT, 0, 0)
POOL_PADDING = Pools(-1, 0, -1)
TARGET_PADDING = Targets(*[False] * len(Targets._fields))


@dataclass(frozen=True)
class Recipe:
    """How training departs from the paper's. The defaults are the paper's; `docs/training.md` describes each."""

    all_answers: bool = False
    rehearsal: float = 0.0
    masked_tokens: float = 0.0
    pool_noise: float = 0.0
    own_states: float = 0.0
    late_starts: float = 0.0
    doubt: float = 0.0


class Teacher:
    def __init__(self, msp: MSP, network: TorchNetwork, recipe: Recipe, weights: LossWeights) -> None:
        self._msp = msp
        self._network = network
        self._recipe = recipe
        self._weights = weights
        self._aligner = shared_aligner(msp.schema)
        self._labeller = Labeller(msp, recipe.all_answers, recipe.rehearsal)
        self._mask = msp.segmenter.tokenizer.token_to_id("[MASK]")
        tables = msp.inventory.speller.tables
        self._known = {slot.key: slot.values or sorted(set(tables[slot.key].values())) for slot in msp.schema.slots}

    def loss(self, dialogues: Sequence[Dialogue], rng: random.Random) -> Tensor | None:
        """The paper's loss, per turn, or None if there is no turn to learn from."""
        rows = [row for dialogue in dialogues for row in rows_of(dialogue, self._msp, self._first_turn(dialogue, rng))]
        if not rows:
            return None
        reading = self.read(rows, self._recipe.masked_tokens)
        if not self._msp.settings.has_pool:
            moments = [[asked.moment for asked in row.asked] for row in rows]
        elif rng.random() < self._recipe.own_states:
            moments = [own[:-1] for own in self.track(rows, reading)]
        else:
            moments = [[self._noisy(asked.moment, rng) for asked in row.asked] for row in rows]
        pools = [self._msp.pools.build(each) for each in moments]
        targets = [
            self._labeller.targets(row, self._aligner.mentions(row.dialogue), each, pool.sources[0], rng)
            for row, each, pool in zip(rows, moments, pools, strict=True)
        ]
        logits = self._network.decide(reading, self._network.on_device(stacked(pools, POOL_PADDING)))
        right = self._network.on_device(stacked(targets, TARGET_PADDING, ("start", "end")))
        loss = total_loss(logits, right, self._weights, self._recipe.doubt)
        return loss / sum(len(row.asked) for row in rows)

    def read(self, rows: Sequence[Row], masked: float = 0.0) -> Reading:
        """Encodes whole rows at once, with a share of their words masked."""
        text = stacked([row.text for row in rows], TEXT_PADDING, ("ids", "speakers", "positions", "segments"))
        for ids, row in zip(text.ids, rows, strict=True):
            said = row.layout.table[:, END] > 0
            ids[: len(said)][said & (torch.rand(len(said)).numpy() < masked)] = self._mask
        return self._network.read(self._network.on_device(text))[0]

    @torch.no_grad()
    def track(self, rows: Sequence[Row], reading: Reading) -> list[list[Moment]]:
        """Each row's moments when the tracker follows its own decisions, and one more after its last turn."""
        moments = [[row.asked[0].moment] for row in rows]
        for t in range(max(len(row.asked) for row in rows)):
            pools = stacked([self._msp.pools.build(each[-1:]) for each in moments], POOL_PADDING)
            logits = as_arrays(self._network.decide(reading.turn(t), self._network.on_device(pools)))
            for b, (row, each) in enumerate(zip(rows, moments, strict=True)):
                if t < len(row.asked):
                    memory, now, oldest = each[-1]
                    turn = Logits(*(head[b, 0] for head in logits))
                    decisions = self._msp.decoder.decide(turn, pools.sources[b, 0], memory, row.layout, now - oldest)
                    following = row.asked[t + 1].moment.now if t + 1 < len(row.asked) else now + 1
                    each.append(Moment(remember(memory, decisions, now), following, oldest))
        return moments

    def _first_turn(self, dialogue: Dialogue, rng: random.Random) -> int:
        """Starting late teaches the gate to keep a value whose words have left the window."""
        return rng.randrange(len(dialogue.turns)) if dialogue.turns and rng.random() < self._recipe.late_starts else 0

    def _noisy(self, moment: Moment, rng: random.Random) -> Moment:
        """Drops, replaces or adds values that the window can disprove, so that the gate learns to check the pool."""
        noise = self._recipe.pool_noise
        memory: Memory = {}
        for key, mention in moment.memory.items():
            roll = rng.random() if mention.segment >= moment.oldest else 1
            if roll >= noise:
                memory[key] = mention
            elif roll < noise / 2 and self._known[key]:
                memory[key] = mention._replace(value=rng.choice(self._known[key]))
        key = rng.choice(self._msp.schema.slots).key
        if rng.random() < noise and moment.now > moment.oldest and self._known[key]:
            memory.setdefault(key, Mention(rng.choice(self._known[key]), rng.randrange(moment.oldest, moment.now)))
        return moment._replace(memory=memory)
