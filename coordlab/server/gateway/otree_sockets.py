"""oTree's own sockets, which take its lock for each message and never look at a login again."""

import asyncio
from contextlib import suppress

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Send
from websockets.exceptions import ConnectionClosed

from coordlab.server.gateway.credentials import is_logged_in
from coordlab.server.gateway.refusals import LOGGED_OUT, VIOLATION
from coordlab.server.rate_limiter import RateLimiter
from models.errors import InputError

CHECK_SECONDS = 1.0


class GuardedSocket:
    def __init__(self, request: HTTPConnection, receive: Receive, send: Send, admin: bool) -> None:
        self._request, self._receive, self._send, self._admin = request, receive, send, admin
        self._limiter = RateLimiter()
        self._closed = False

    async def serve(self, otree: ASGIApp) -> None:
        watching = asyncio.create_task(self._watch_login())
        try:
            await otree(self._request.scope, self.receive, self.send)
        finally:
            watching.cancel()

    async def receive(self) -> Message:
        message = await self._receive()
        if message["type"] == "websocket.receive":
            if not (self._admin and self._limiter.spend()):  # a room's visitors only listen
                await self._close(VIOLATION)
            elif not await is_logged_in(self._request):
                await self._close(LOGGED_OUT)
        return {"type": "websocket.disconnect", "code": VIOLATION} if self._closed else message

    async def send(self, message: Message) -> None:
        if not self._closed:
            await self._send(message)

    async def _watch_login(self) -> None:
        """The database knows of a logout through any server."""
        while self._admin and not self._closed:
            await asyncio.sleep(CHECK_SECONDS)
            with suppress(InputError):  # it is away, and nothing can be ordered meanwhile
                if not await is_logged_in(self._request):
                    await self._close(LOGGED_OUT)

    async def _close(self, code: int) -> None:
        if not self._closed:
            self._closed = True
            with suppress(ConnectionClosed):
                await self._send({"type": "websocket.close", "code": code})
