"""The routes."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from convlab_msp.changes import TrackedTurn
from convlab_msp.errors import InputError
from convlab_msp.limits import TURN_CHARACTERS, Limits
from convlab_msp.server import messages
from convlab_msp.server.body_limit import BodyLimit
from convlab_msp.server.sessions import SessionStore
from convlab_msp.tracker import Tracker, usable_cores

_STATIC = Path(__file__).with_name("static")
_PAGE_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"


def create_app(tracker: Tracker, limits: Limits = Limits()) -> FastAPI:
    """Load `tracker` with `threads=1`: turns of different conversations run side by side, one on each core."""
    # FastAPI's documentation pages load their scripts from elsewhere, so only the description is served.
    app = FastAPI(title="convlab-msp", version=version("convlab-msp"), docs_url=None, redoc_url=None)
    app.add_middleware(BodyLimit)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_exception_handler(InputError, _refuse)
    app.mount("/static", StaticFiles(directory=_STATIC))
    store, workers = SessionStore(tracker, limits), ThreadPoolExecutor(usable_cores())

    async def on_a_core(work: Callable[[], dict[str, Any]]) -> Response:
        return _json(await asyncio.get_running_loop().run_in_executor(workers, work))

    @app.get("/", include_in_schema=False)
    async def inspector() -> Response:
        return FileResponse(_STATIC / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY})

    @app.get("/health", response_model=messages.Health)
    async def health() -> Response:
        return _json({"status": "ok", "sessions": len(store)})

    @app.post("/sessions", status_code=201, response_model=messages.Created, responses=_refusals(503))
    async def create_session() -> Response:
        return _json({"id": store.create()}, 201)

    @app.get("/sessions/{id}", response_model=messages.SessionAnswer, responses=_refusals(404, 422))
    async def read_session(id: str) -> Response:
        async with store.using(id) as session:
            return _json({"id": id, "turns": session.turns, "state": session.state, "session": session.save()})

    @app.delete("/sessions/{id}", status_code=204, responses=_refusals(404, 422))
    async def delete_session(id: str) -> None:
        store.delete(id)

    @app.post("/sessions/{id}/turns", response_model=messages.TurnAnswer, responses=_refusals(400, 404, 413, 422))
    async def take_turn(id: str, turn: messages.TurnRequest, explain: bool = False) -> Response:
        async with store.using(id) as session:
            return await on_a_core(lambda: _answer(session.update(system=turn.system, user=turn.user), explain))

    @app.post("/track", response_model=messages.StatelessAnswer, responses=_refusals(400, 413, 422))
    async def track_statelessly(turn: messages.StatelessRequest, explain: bool = False) -> Response:
        """Takes a saved session and a turn, and keeps nothing, so that any replica can answer."""

        def work() -> dict[str, Any]:
            session = tracker.session(turn.session)
            return _answer(session.update(system=turn.system, user=turn.user), explain) | {"session": session.save()}

        return await on_a_core(work)

    return app


def _answer(turn: TrackedTurn, explain: bool) -> dict[str, Any]:
    answer = turn.to_json()
    if explain:
        answer["slots"] = [
            {
                "domain": domain,
                "slot": slot,
                "gates": view.gates,
                "pool": [
                    {"domain": key[0], "slot": key[1], "value": value, "probability": share}
                    for key, value, share in view.pool
                ],
            }
            for (domain, slot), view in turn.deliberations().items()
        ]
    return answer


def _json(content: Any, status: int = 200) -> Response:
    # Escaped to ASCII, so that even half an emoji can be sent back.
    return Response(json.dumps(content), status, media_type="application/json")


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": messages.Refusal} for status in statuses}


async def _refuse(request: Request, error: Exception) -> Response:
    """One line that names the field and the cause. FastAPI's own answer would repeat all that was sent."""
    if not isinstance(error, RequestValidationError):
        return _json({"detail": str(error)[:500]}, 422)
    first = error.errors()[0]
    cause = f"over the limit of {TURN_CHARACTERS} characters" if first["type"] == "string_too_long" else first["msg"]
    return _json({"detail": f"{'.'.join(map(str, first['loc']))[:200]}: {cause}"}, 422)
