"""The game page's websocket, `/play/<session>/<ticket>`: commands in, views out."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any

from starlette.types import Receive, Send
from websockets.exceptions import ConnectionClosed

from coordlab.server.gateway.refusals import MALFORMED, UNKNOWN, VIOLATION
from coordlab.server.hub import RESTARTING, Hub, Unavailable
from coordlab.server.live_session import LiveSession
from coordlab.server.rate_limiter import CONNECTION

BACKLOG = 16


class SocketOutbox:
    """Each view is whole, so a slow reader can skip old ones and hold up nobody else."""

    def __init__(self) -> None:
        self._waiting = deque[str](maxlen=BACKLOG)
        self._wake = asyncio.Event()
        self._close_code: int | None = None

    def put(self, text: str) -> None:
        self._waiting.append(text)
        self._wake.set()

    def close(self, code: int) -> None:
        self._close_code = self._close_code or code
        self._wake.set()

    async def drain(self, send: Send) -> None:
        with suppress(ConnectionClosed):
            while self._close_code is None:
                await self._wake.wait()
                self._wake.clear()
                while self._waiting:
                    await send({"type": "websocket.send", "text": self._waiting.popleft()})
            await send({"type": "websocket.close", "code": self._close_code})


async def play(hub: Hub, session: str, person: str, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.accept"})
    outbox = SocketOutbox()
    sending = asyncio.create_task(outbox.drain(send))
    try:
        live = hub.at_hand(session) or await asyncio.to_thread(hub.host, session)
        if live is None or person not in live.session.people:
            close_code: int | None = UNKNOWN
        else:
            close_code = await _converse(hub, live, person, outbox, receive)
    except Unavailable:
        close_code = RESTARTING
    except BaseException:
        sending.cancel()
        raise
    if close_code is None:
        sending.cancel()
    else:
        outbox.close(close_code)
        await sending


async def _converse(
    hub: Hub, live: LiveSession, person: str, outbox: SocketOutbox, receive: Receive
) -> int | None:
    """Pass on commands until the browser leaves, or gives us a reason to close."""
    limiter, parse = live.rate_limiters[person], live.session.game.parse
    if not limiter.spend(CONNECTION):
        return VIOLATION
    try:
        hub.attach(live, person, outbox)
        while True:
            message: Any = await receive()
            if message["type"] != "websocket.receive":
                return None
            if not limiter.spend():
                return VIOLATION
            try:
                command = parse(message.get("text") or "")
            except ValueError:
                return MALFORMED
            hub.submit(live, person, command, outbox)
    finally:
        hub.detach(live, person, outbox)
