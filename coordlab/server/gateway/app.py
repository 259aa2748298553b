"""The path of a request: from its address to a route, a credential, a body, and then oTree."""

import asyncio
import logging
import sys
from contextlib import nullcontext, suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from coordlab.processes import collect_briefly
from coordlab.server import sockets
from coordlab.server.gateway.connections import TRUSTED
from coordlab.server.gateway.credentials import check_credential, slow_wrong_password
from coordlab.server.gateway.otree_sockets import GuardedSocket
from coordlab.server.gateway.refusals import TRY_LATER, Refused, malformed
from coordlab.server.gateway.routes import SOCKET, Needs, Route, find_route
from coordlab.server.gateway.screening import check_address, needed_headers, read_body
from coordlab.server.links import code_in
from coordlab.server.markup import BUSY, DELETED, notice
from coordlab.server.otree_internals.threads import send_through, slow_turn
from coordlab.server.runtime import hub
from coordlab.server.store import on_heroku
from models.errors import InputError

logger = logging.getLogger(__name__)

HEADERS = {
    "Referrer-Policy": "same-origin",  # a participant's address is their credential
    "X-Content-Type-Options": "nosniff",
}
# These give out places or move people on, which only the server that writes the log may do.
FOR_THE_WRITER = (Needs.ROOM, Needs.SESSION_LINK, Needs.STUDY_LINK, Needs.DEMO_LINK, Needs.TICKET)
# Their connections are never closed to make room for others.
PERSONAL = (Needs.TICKET, Needs.LOGIN, Needs.REST_KEY)
# How oTree fails on a room or an app that it does not have.
UNKNOWN_NAME = (KeyError, ModuleNotFoundError)


class Gateway:
    def __init__(self, otree: ASGIApp, unlocked: ASGIApp) -> None:
        self.otree, self.unlocked = otree, unlocked

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._live(scope, receive, send)
        scope["headers"] = needed_headers(scope["headers"])
        request, send = HTTPConnection(scope), _with_our_headers(scope, send)
        try:
            route, parts = await _admit(request)
            if scope["type"] == "http":
                with suppress(ClientDisconnect):
                    await self._serve(request, receive, send, route, parts.get("ticket", ""))
            elif route.needs is Needs.TICKET:
                await sockets.play(hub, parts["session"], code_in(parts["ticket"]), receive, send)
            else:
                admin = route.needs is Needs.LOGIN
                await GuardedSocket(request, receive, send, admin).serve(self.otree)
        except Refused as refusal:
            if scope["type"] == "websocket":  # a page learns the reason only if it has opened
                await receive()
                await send({"type": "websocket.accept"})
                await send({"type": "websocket.close", "code": refusal.close_code})
            else:
                await refusal.response(scope, receive, send)
        return None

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

    async def _serve(
        self, request: HTTPConnection, receive: Receive, send: Send, route: Route, ticket: str
    ) -> None:
        scope = request.scope
        body = await read_body(scope, receive, route)
        if route.needs is Needs.PASSWORD and scope["method"] == "POST":
            await slow_wrong_password(request, body)
        if route.needs in FOR_THE_WRITER and not await hub.becomes_writer():
            raise _busy()
        if ticket:
            send = _trade_ticket(scope, ticket, send)
        pending, status = [{"type": "http.request", "body": body}], 0

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        async def send_unless_failed(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            if status != 500 and not (ticket and status == 404):
                await send(message)

        app = self.unlocked if route.needs is Needs.SHIPPED_FILE else self.otree
        try:
            async with slow_turn if route.slow else nullcontext():
                await app(dict(scope), replay, send_unless_failed)
        except Exception as error:
            logger.exception("Error in a page")
            if route.needs in (Needs.LOGIN, Needs.REST_KEY) and isinstance(error, UNKNOWN_NAME):
                raise malformed(f"It names something that does not exist: {error}.") from None
        if status in (0, 500):  # most likely the database, and the same request will work again
            raise _busy()
        if ticket and status == 404:
            raise Refused(notice(*DELETED))


async def _admit(request: HTTPConnection) -> tuple[Route, dict[str, str]]:
    scope = request.scope
    check_address(scope)
    scope["path"] = scope["path"].removesuffix("/") or "/"
    route, parts = find_route(scope["method"] if scope["type"] == "http" else SOCKET, scope["path"])
    if scope["scheme"] == "http" and on_heroku() and "x-forwarded-proto" in request.headers:
        # Its router offers both schemes, and redirects nobody.
        raise Refused(RedirectResponse(request.url.replace(scheme="https")))
    try:
        await check_credential(route.needs, request, parts)
    except InputError as error:
        logger.error("Cannot check a credential: %s", error)
        raise _busy() from None
    scope[TRUSTED] = route.needs in PERSONAL
    return route, parts


def _busy() -> Refused:
    return Refused(notice(*BUSY), TRY_LATER)


def _trade_ticket(scope: Scope, ticket: str, send: Send) -> Send:
    """oTree knows a person by their code alone, and sends them on to an address that holds it."""
    code = code_in(ticket)
    scope["path"] = scope["path"].replace(ticket, code)

    async def send_with_ticket(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if location := headers.get("location"):
                headers["location"] = location.replace(f"/p/{code}/", f"/p/{ticket}/", 1)
        await send(message)

    return send_with_ticket


def _with_our_headers(scope: Scope, send: Send) -> Send:
    if scope["type"] != "http":
        return send

    async def send_safely(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(HEADERS)
            if not scope["path"].startswith("/static/"):
                headers["Cache-Control"] = "no-store"  # Back asks us, and gets the page that is due
            if scope["scheme"] == "https" and "set-cookie" in headers:
                headers["set-cookie"] += "; secure"
        await send(message)

    return send_safely
