"""Refuses a request whose body is too large, before reading more of it."""

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from convlab_msp.limits import BODY_BYTES


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = int(dict(scope.get("headers", ())).get(b"content-length", 0))
        received = 0

        async def limited() -> Message:
            nonlocal received
            if declared <= BODY_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= BODY_BYTES:
                    return message
            raise HTTPException(413, f"the body is over the limit of {BODY_BYTES} bytes")

        await self._app(scope, limited, send)
