"""The tracker as a ConvLab DST, and its act head as a ConvLab NLU."""

import json
import os
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

from convlab.dst import DST
from convlab.nlu import NLU

from convlab_msp.changes import TrackedTurn
from convlab_msp.corpora.fields import speaker_named
from convlab_msp.dialogue import nest
from convlab_msp.tracker import Session, Tracker

ModelPath = str | os.PathLike[str] | None

_WARM_SESSIONS = 16


@cache
def _bundled() -> Tracker:
    return Tracker.load()


class _Tracking:
    """A tracker and the sessions that it has lately served. They are only a cache, so a copy or pickle has none."""

    def __init__(self, model_path: ModelPath) -> None:
        self._model_path = os.path.abspath(model_path) if model_path else None
        self.tracker = Tracker.load(model_path) if model_path else _bundled()
        self.warm: dict[Hashable, Session] = {}

    def __reduce__(self) -> tuple[type, tuple[ModelPath]]:
        return _Tracking, (self._model_path,)

    def keep(self, key: Hashable, session: Session) -> None:
        self.warm[key] = session
        if len(self.warm) > _WARM_SESSIONS:
            del self.warm[next(iter(self.warm))]


class MSPTracker(DST):
    """A word-level DST. With no NLU in front, it also fills `user_action` and `request_state`.

    Everything that it knows of a conversation is in `state`, under the key "msp" beside ConvLab's own.
    """

    def __init__(self, model_path: ModelPath = None) -> None:
        super().__init__()
        self._tracking = _Tracking(model_path)
        self.info_dict: dict[str, Any] = {}
        self.last_turn: TrackedTurn | None = None
        """The changes of the last update, with their sources and confidence."""
        self.init_session()

    def init_session(self) -> None:
        self.last_turn = None
        self.state: dict[str, Any] = {
            "user_action": [],
            "system_action": [],
            "belief_state": self._empty_beliefs(),
            "booked": {},
            "request_state": {},
            "terminated": False,
            "history": [],
        }

    def update(self, action: str | Sequence[Sequence[str]] | None = None) -> dict[str, Any]:
        """`action` is the user's text, or an NLU's acts when that text is the last of `state["history"]`."""
        turns, system = self._unread_turns()
        if isinstance(action, str) and (system or not turns or turns[-1][1] != action):
            turns.append((system, action))
        elif system or not turns:
            turns.append((system, None))
        return self._track(turns, None if isinstance(action, str) else action)

    def update_turn(self, sys_utt: str | None, user_utt: str) -> dict[str, Any]:
        turns, _ = self._unread_turns()
        if turns and turns[-1][1] == user_utt:
            turns.pop()
        return self._track([*turns, (_as_text(sys_utt), user_utt)], None)

    def _empty_beliefs(self) -> dict[str, dict[str, str]]:
        return nest({slot.key: "" for slot in self._tracking.tracker.schema.slots})

    def _unread_turns(self) -> tuple[list[tuple[str, str | None]], str]:
        """The history's new turns, with None for a user who spoke in acts, and what the system has said since."""
        history, notes = self.state["history"], self.state.get("msp", {})
        read = min(notes.get("entries", 0), len(history))
        # A caller may have trimmed the history, so the place is found by its entry, not by its number alone.
        while read and repr(history[read - 1]) != notes["last_entry"]:
            read -= 1
        turns: list[tuple[str, str | None]] = []
        system = ""
        for speaker, said in history[read:]:
            if speaker_named(speaker) == "user":
                turns.append((system, said if isinstance(said, str) else None))
                system = ""
            else:
                system = f"{system} {_as_text(said)}".strip()
        return turns, system

    def _track(self, turns: list[tuple[str, str | None]], given_acts: Sequence[Sequence[str]] | None) -> dict[str, Any]:
        state, notes = self.state, self.state.get("msp")
        if notes is None:
            session = self._tracking.tracker.session()
            # ConvLab's default state presets a hotel's stars, internet and type.
            state["belief_state"] = self._empty_beliefs()
        else:
            warm = self._tracking.warm.pop(notes["session"], None)
            session = warm or self._tracking.tracker.session(json.loads(notes["session"]))
            if len(turns) > 1 and turns[0][1] == notes["last_said"]:
                turns = turns[1:]  # `Environment` writes each exchange into the history again after the update.
        for system, user in turns:
            self.last_turn = turn = session.update(system=system, user=user or "")
            for change in turn.changes:
                state["belief_state"][change.domain][change.slot] = change.new or ""
        self._note_acts(turn.acts if given_acts is None else given_acts, spoken=turns[-1][1] is not None)
        # As text, because ConvLab deep-copies the state several times a turn.
        saved = json.dumps(session.save())
        self._tracking.keep(saved, session)
        history = state["history"]
        last_entry = repr(history[-1]) if history else ""
        state["msp"] = {"session": saved, "entries": len(history), "last_entry": last_entry, "last_said": turns[-1][1]}
        return state

    def _note_acts(self, acts: Sequence[Sequence[str]], spoken: bool) -> None:
        self.state["user_action"] = [list(act) for act in acts]
        for intent, domain, slot, value in acts:
            if intent == "request":
                self.state["request_state"].setdefault(domain, {}).setdefault(slot, 0)
            elif intent == "inform" and not spoken and slot in self.state["belief_state"].get(domain, ()):
                self.state["belief_state"][domain][slot] = value  # With no words to read, the acts are all there is.


class MSPNLU(NLU):
    """The user's acts, with values as the tracker reads them. `context` alternates and ends with the system."""

    def __init__(self, model_path: ModelPath = None) -> None:
        super().__init__()
        self._tracking = _Tracking(model_path)
        self.info_dict: dict[str, Any] = {}

    def predict(self, utterance: str, context: Sequence[Any] = ()) -> list[list[str]]:
        said = (*[""] * (1 - len(context) % 2), *map(_as_text, context), utterance)
        session = self._tracking.warm.pop(said[:-2], None)
        if session is None:
            session = self._tracking.tracker.session()
            for system, user in zip(said[:-2:2], said[1:-2:2], strict=True):
                session.update(system=system, user=user)
        turn = session.update(system=said[-2], user=utterance)
        self._tracking.keep(said, session)
        return [list(act) for act in turn.acts]


def _as_text(said: Any) -> str:
    """A turn's words. Acts are read out, since the user may be answering a question or an offer in them."""
    if isinstance(said, str) or said is None:
        return "" if said in (None, "null") else said
    phrases = (
        f"which {domain} {slot} would you like?" if intent.lower() == "request" else f"the {domain} {slot} is {value}."
        for intent, domain, slot, value in said
        if slot not in ("", "none")
    )
    return " ".join(phrases)
