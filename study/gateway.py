"""The server's front door, ahead of oTree and its global lock."""

import asyncio
import logging
import sys
from contextlib import nullcontext
from urllib.parse import parse_qsl

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from models.garbage import collect_briefly
from study import sockets
from study.allowance import Allowance
from study.markup import BUSY, notice
from study.otree_internals.threads import SLOW_PATHS, send_through, slow_turn
from study.recruiting.recruits import LABEL
from study.runtime import hub

logger = logging.getLogger(__name__)

MAX_BODY_BYTES = 2_000_000
BODY_SECONDS = 30

HEADERS = {
    "Cache-Control": "no-store",  # Back asks the server, and gets the page that is due
    "Referrer-Policy": "same-origin",  # a participant's address is their credential
    "X-Content-Type-Options": "nosniff",
}


class Gateway:
    def __init__(self, otree: ASGIApp, unlocked: ASGIApp) -> None:
        self.otree, self.unlocked = otree, unlocked

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(scope, receive, send)
        elif scope["type"] == "websocket" and (seat := sockets.PATH.fullmatch(scope["path"])):
            await sockets.play(hub, seat[1], seat[2], receive, send)
        elif not _has_plain_label(scope):
            await _refuse_label(scope, receive, send)
        elif scope["type"] == "websocket":
            await self.otree(scope, _rationed(receive), send)
        elif scope["path"].startswith("/static/"):
            await self.unlocked(scope, receive, send)
        else:
            await self._serve(scope, receive, send)

    async def _live(self, scope: Scope, receive: Receive, send: Send) -> None:
        sys.setswitchinterval(0.0002)  # play must not wait long for a thread that renders a page
        collect_briefly()
        send_through(asyncio.get_running_loop())
        clock = asyncio.create_task(hub.keep_time())
        try:
            await self.otree(scope, receive, send)
        finally:
            clock.cancel()
            hub.stop()

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Read the body first: oTree would hold its lock while a slow one trickles in.
        try:
            pending = [await asyncio.wait_for(_whole_body(receive), BODY_SECONDS)]
        except (TimeoutError, OverflowError):
            text = "What your browser sent was too large, or too slow. Please go back and retry."
            return await notice("That did not arrive", text, 413)(scope, receive, send)
        if pending[0]["type"] == "http.disconnect":
            return None

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        status = 0

        async def send_unless_failed(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(HEADERS)
            if status != 500:
                await send(message)

        try:
            async with slow_turn if scope["path"].startswith(SLOW_PATHS) else nullcontext():
                await self.otree(scope, replay, send_unless_failed)
        except Exception:
            logger.exception("Error in a page")
        if status in (0, 500):  # most likely the database, and the same request will work again
            await notice(*BUSY)(scope, receive, send)
        return None


def _rationed(receive: Receive) -> Receive:
    """oTree's own sockets query the database for each message, and have no limit."""
    allowance = Allowance()

    async def next_message() -> Message:
        message = await receive()
        return message if allowance.spend() else {"type": "websocket.disconnect", "code": 1008}

    return next_message


async def _whole_body(receive: Receive) -> Message:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_BODY_BYTES:
            raise OverflowError
        if not message.get("more_body"):
            return {"type": "http.request", "body": bytes(body)}
    return message


def _has_plain_label(scope: Scope) -> bool:
    query = parse_qsl(scope["query_string"].decode("latin-1"))
    return all(LABEL.fullmatch(value) for name, value in query if name == "participant_label")


async def _refuse_label(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        return await send({"type": "websocket.close"})
    text = (
        "The ID in your link is not valid. An ID has up to 100 letters, digits, dots, dashes or "
        "underscores. Please open the link that you were given again, or ask the researchers."
    )
    return await notice("This link is damaged", text, 400)(scope, receive, send)
