"""Text in, state out: the only inference loop."""

import os
import pkgutil
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from convlab_msp.calibration import Calibration
from convlab_msp.changes import Change, SlotSource, TextSource, TrackedTurn
from convlab_msp.dialogue import Act, Dialogue, NestedState, SlotKey, State, nest
from convlab_msp.errors import InputError, at
from convlab_msp.model import Context, Decision, Model
from convlab_msp.resources import BUNDLED_TRACKER
from convlab_msp.schema import Schema
from convlab_msp.storage import Saved, read_saved

LOADERS = {"msp": "convlab_msp.msp.saved:load", "comer": "convlab_msp.comer.saved:load"}
"""For each kind of saved tracker, the function from its files and a number of threads to a `Model`."""

SESSION_FORMAT = 1
_MOST_THREADS_A_TURN = 4


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Tracker:
    """A trained model. It holds no conversation, so any number of sessions and threads can share one."""

    def __init__(self, model: Model, calibration: Calibration | None = None) -> None:
        self.model = model
        self.calibration = calibration or Calibration()

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None, threads: int | None = None) -> "Tracker":
        """The bundled tracker, or the one in a saved folder or a `model.tar.gz`.

        One turn uses `threads` cores, by default up to four. Pass 1 if many threads will track at once.
        """
        path = BUNDLED_TRACKER if path is None else Path(path)
        saved = read_saved(path)
        with at(path):
            return cls.from_saved(saved, threads)

    @classmethod
    def from_saved(cls, saved: Saved, threads: int | None = None) -> "Tracker":
        kind = str(saved.description.get("kind"))
        if kind not in LOADERS:
            raise InputError(f"this release has no tracker of the kind {kind!r}; upgrade convlab-msp")
        try:
            load = pkgutil.resolve_name(LOADERS[kind])
        except ModuleNotFoundError as error:
            raise InputError(f"a {kind} tracker needs {error.name}, which comes with the 'train' extra") from None
        try:
            model = load(saved, threads or min(usable_cores(), _MOST_THREADS_A_TURN))
            tracker = cls(model, Calibration.from_json(saved.description.get("calibration", {})))
            # A description that does not fit the graph shows here, and not in a user's first turn.
            tracker.session().update(user="hello").deliberations()
        except InputError:
            raise
        except Exception as error:  # The runtime and the tokenizer raise bare exceptions for bad files.
            raise InputError(f"the tracker is damaged: {' '.join(repr(error).split())[:200]}") from None
        return tracker

    @property
    def schema(self) -> Schema:
        return self.model.schema

    def session(self, saved: dict[str, Any] | None = None) -> "Session":
        """A new conversation, or the one that `Session.save` gave."""
        if saved is None:
            return Session(self, self.model.start(), 0)
        with at("saved session"):
            if not isinstance(saved, dict) or type(saved.get("turns")) is not int or not 0 <= saved["turns"] < 1 << 53:
                raise InputError("expected the object that Session.save gives")
            if saved.get("format") != SESSION_FORMAT:
                raise InputError(f"its format is not {SESSION_FORMAT}, the one that this release reads")
            return Session(self, self.model.resume(saved), saved["turns"])

    def track(self, dialogue: Dialogue) -> list[TrackedTurn]:
        """Every turn of a dialogue, from its text alone."""
        session = self.session()
        return [session.update(system=turn.system, user=turn.user) for turn in dialogue.turns]

    def track_all(
        self, dialogues: Iterable[Dialogue], workers: int = 1
    ) -> Iterator[tuple[Dialogue, list[TrackedTurn]]]:
        """Each dialogue with its turns, in order, reading only a little ahead.

        Workers track whole dialogues side by side, so a dialogue's states never depend on its neighbours.
        """
        pending: deque[tuple[Dialogue, Future[list[TrackedTurn]]]] = deque()
        with ThreadPoolExecutor(workers) as pool:
            for dialogue in dialogues:
                pending.append((dialogue, pool.submit(self.track, dialogue)))
                if len(pending) > 4 * workers:
                    first, turns = pending.popleft()
                    yield first, turns.result()
            yield from ((dialogue, turns.result()) for dialogue, turns in pending)


class Session:
    """One conversation. A turn applies whole or not at all, and turns from several threads apply one at a time."""

    def __init__(self, tracker: Tracker, context: Context, turns: int) -> None:
        self._tracker = tracker
        self._now = context, turns
        self._lock = threading.Lock()

    @property
    def state(self) -> NestedState:
        return nest(self._now[0].state)

    @property
    def turns(self) -> int:
        return self._now[1]

    def update(self, *, user: str, system: str | None = "") -> TrackedTurn:
        """Tracks what the user says, in answer to what the system said just before."""
        system = "" if system is None else system
        for name, text in (("user", user), ("system", system)):
            if not isinstance(text, str):
                raise TypeError(f"{name} must be text, not {type(text).__name__}")
        with self._lock:
            context, turns = self._now
            step = self._tracker.model.step(context, turns, system, user)
            self._now = step.context, turns + 1
        before, after = context.state, step.context.state
        changes = [
            _change(key, before, decision, self._tracker.calibration(key, decision.confidence))
            for key, decision in step.decisions.items()
            if decision.value != before.get(key)
        ]
        return TrackedTurn(nest(after), changes, self._acts(step.acts, changes, after), step.deliberations)

    def save(self) -> dict[str, Any]:
        """The conversation as JSON data of bounded size. `Tracker.session` resumes it exactly."""
        context, turns = self._now
        return {"format": SESSION_FORMAT, "turns": turns, **context.to_json()}

    def copy(self) -> "Session":
        """A session that goes on from here by itself. It costs nothing until it takes a turn."""
        return Session(self._tracker, *self._now)

    def rest(self) -> None:
        """Frees the cache, which is nearly all of a session's memory. The next turn builds it again."""
        with self._lock:
            self._now = self._now[0].without_cache(), self._now[1]

    def _acts(self, heard: list[Act], changes: list[Change], state: State) -> list[Act]:
        """The act head's acts and the changes of state as one list, in which informs carry the state's values."""
        acts = []
        for act in (*heard, *(Act("inform", change.domain, change.slot) for change in changes)):
            key = act.domain, act.slot
            if act.intent != "inform" or key not in self._tracker.schema:
                acts.append(act)
            elif key in state:
                acts.append(act._replace(value=state[key]))
        return list(dict.fromkeys(acts))


def _change(key: SlotKey, before: State, decision: Decision, confidence: float) -> Change:
    source: TextSource | SlotSource | None = None
    if decision.inherited_from:
        source = SlotSource(*decision.inherited_from)
    elif decision.span:
        source = TextSource(*decision.span, decision.text or "")
    return Change(*key, before.get(key), decision.value, confidence, source)
