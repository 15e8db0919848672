"""MSP behind the `Model` protocol: one turn at a time, on any `Network`."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from tokenizers import Tokenizer

from convlab_msp.dialogue import Act, SlotKey, State
from convlab_msp.errors import InputError
from convlab_msp.inventory import Inventory
from convlab_msp.model import Decision, Step, saved_rows, saved_values
from convlab_msp.msp.decoding import Decoder, deliberations
from convlab_msp.msp.layout import Layout
from convlab_msp.msp.pool import Memory, Mention, Moment, PoolBuilder, remember
from convlab_msp.msp.segments import Passage, Segmenter, Window
from convlab_msp.msp.settings import Settings
from convlab_msp.msp.tensors import Cache, Logits, Network, Pools


@dataclass(frozen=True)
class MSPContext:
    memory: Memory = field(default_factory=dict)
    window: Window = ()
    segments: int = 0
    """How many there have been, with those that have left the window."""
    cache: Cache | None = None
    """The window's keys and values. They follow from its text, so they are never saved."""

    @property
    def state(self) -> State:
        return {key: mention.value for key, mention in self.memory.items()}

    def without_cache(self) -> "MSPContext":
        return replace(self, cache=None)

    def to_json(self) -> dict[str, Any]:
        return {
            "segments": self.segments,
            "pool": [[*key, *mention] for key, mention in self.memory.items()],
            "window": [list(segment.passage) for segment in self.window],
        }


class MSP:
    def __init__(self, inventory: Inventory, settings: Settings, tokenizer: Tokenizer, network: Network) -> None:
        self.inventory = inventory
        self.schema = inventory.schema
        self.settings = settings
        self.segmenter = Segmenter(tokenizer, settings)
        self.pools = PoolBuilder(inventory.schema, self.segmenter)
        self.decoder = Decoder(inventory, settings)
        self._network = network
        self._keys = tuple(self.schema.index)
        self._no_pools = self.pools.build([Moment({}, 0, 0)])

    def start(self) -> MSPContext:
        return MSPContext()

    def step(self, context: MSPContext, turn: int, system: str, user: str) -> Step:
        decisions: dict[SlotKey, Decision] = {}
        acts: list[Act] = []
        explain: Any = dict
        segments = self.segmenter.split(turn, system, user)
        for segment in segments:
            memory, now = context.memory, context.segments
            window = self.segmenter.slide(context.window, self.segmenter.beside(segment, context.state))
            pools = self.pools.build([Moment(memory, now, now + 1 - len(window))])
            intact = context.cache is not None and len(window) > len(context.window)
            layout = Layout(window, self.settings)
            logits, cache = self._run(layout, pools, context.cache if intact else self._encode(window[:-1]))
            if segment.user_speaks:
                sources = pools.sources[0, 0]
                changed = self.decoder.decide(logits, sources, memory, layout, len(window) - 1)
                if len(segments) > 1 and self.settings.has_pool:
                    # So much text buries the words that a value came from, which is no reason to drop it.
                    changed = {key: decision for key, decision in changed.items() if decision.value is not None}
                decisions |= changed
                acts += self.decoder.acts(logits)
                explain = partial(deliberations, self._keys, logits.gate, logits.pointer, sources, memory)
                memory = remember(memory, changed, now)
            context = MSPContext(memory, window, now + 1, cache)
        return Step(context, decisions, list(dict.fromkeys(acts)), explain)

    def _run(self, layout: Layout, pools: Pools, cache: Cache | None) -> tuple[Logits, Cache]:
        cached = len(layout.table) - len(layout.window[-1]) if self.settings.turn_causal else 0
        logits, cache = self._network.run(layout.text([len(layout.window) - 1], cached), pools, cache)
        return Logits(*(head[0, 0] for head in logits)), cache

    def _encode(self, window: Window) -> Cache | None:
        """The cache for a window. It goes segment by segment, as a live session does, because int8 networks scale
        by all that they see at once: one pass over the whole window would give slightly different numbers."""
        cache = None
        for stop in range(len(window) if self.settings.turn_causal else 0):
            _, cache = self._run(Layout(window[: stop + 1], self.settings), self._no_pools, cache)
        return cache

    def resume(self, saved: dict[str, Any]) -> MSPContext:
        [[segments]] = saved_rows([[saved.get("segments")]], "segments", (int,))
        memory = {key: Mention(*row) for key, row in saved_values(saved, "pool", (str, int), self.schema).items()}
        passages = saved_rows(saved.get("window"), "window", (int, str, str, int, int, str))
        for key, mention in memory.items():
            if mention.segment >= segments:
                raise InputError(f"the value of {self.schema[key]} is later than the session's last turn")
        window: Window = ()
        for count, passage in enumerate(passages, 1):
            window = self.segmenter.slide(window, self.segmenter.segment(Passage(*passage)))
            if len(window) < count:
                raise InputError(f"the window is longer than this tracker's, of {self.settings.window} tokens")
        return MSPContext(memory, window, segments)
