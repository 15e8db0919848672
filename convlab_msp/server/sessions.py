"""The service's live sessions. Only the event loop touches them, so the store needs no lock."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from fastapi import HTTPException

from convlab_msp.limits import Limits
from convlab_msp.tracker import Session, Tracker


@dataclass
class _Live:
    session: Session
    used: float = field(default_factory=time.monotonic)
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Hands the session to requests in the order of their arrival."""


class SessionStore:
    def __init__(self, tracker: Tracker, limits: Limits) -> None:
        self._tracker = tracker
        self._limits = limits
        self._live: OrderedDict[str, _Live] = OrderedDict()
        self._warm: OrderedDict[str, _Live] = OrderedDict()

    def __len__(self) -> int:
        self._expire()
        return len(self._live)

    def create(self) -> str:
        if len(self) >= self._limits.sessions:
            raise HTTPException(
                503, f"the limit of {self._limits.sessions} live sessions is reached; delete one or wait"
            )
        name = secrets.token_urlsafe(24)
        self._live[name] = _Live(self._tracker.session())
        return name

    def delete(self, name: str) -> None:
        self._find(name)
        self._drop(name)

    @asynccontextmanager
    async def using(self, name: str) -> AsyncIterator[Session]:
        live = self._find(name)
        async with live.queue:
            yield live.session
        if name in self._live:
            self._touch(name)
            self._warm[name] = live
            self._warm.move_to_end(name)
        while len(self._warm) > self._limits.warm_sessions:
            _, cold = self._warm.popitem(last=False)
            if not cold.queue.locked():
                cold.session.rest()

    def _find(self, name: str) -> _Live:
        self._expire()
        if name not in self._live:
            idle = f"{self._limits.idle_seconds:g} seconds"
            raise HTTPException(404, f"there is no such session; it was deleted, or passed the idle limit of {idle}")
        return self._touch(name)

    def _touch(self, name: str) -> _Live:
        self._live.move_to_end(name)
        self._live[name].used = time.monotonic()
        return self._live[name]

    def _drop(self, name: str) -> None:
        del self._live[name]
        self._warm.pop(name, None)

    def _expire(self) -> None:
        for _ in range(len(self._live)):
            name, oldest = next(iter(self._live.items()))
            if time.monotonic() - oldest.used <= self._limits.idle_seconds:
                return
            if oldest.queue.locked():
                self._touch(name)
            else:
                self._drop(name)
