"""The server's front door, ahead of oTree and its global lock."""

import asyncio
import re
from urllib.parse import parse_qsl

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from study import sockets
from study.markup import notice
from study.runtime import hub

MAX_BODY_BYTES = 2_000_000
BODY_SECONDS = 30

# oTree's admin pages and exports show labels unescaped, so only plain ones are let in.
LABEL = re.compile(r"(\w[\w .@+-]{0,99})?")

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
            await self.otree(scope, receive, send)
        elif scope["path"].startswith("/static/"):
            await self.unlocked(scope, receive, send)
        else:
            await self._serve(scope, receive, send)

    async def _live(self, scope: Scope, receive: Receive, send: Send) -> None:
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

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        return await self.otree(scope, replay, send_with_headers)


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
