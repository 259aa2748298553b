"""uvicorn, fit to stand behind a proxy that ends TLS, and to be stopped by a service manager."""

import asyncio
import socket

import uvicorn
from starlette.datastructures import URL, Headers
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from study.store import on_heroku

GRACE_SECONDS = 3
KEEP_ALIVE_SECONDS = 95  # Heroku's router reuses an idle connection for up to 90 s


def run_web_server(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        Https(app),
        log_level="warning",
        log_config=None,
        ws="websockets",
        **({"timeout_keep_alive": KEEP_ALIVE_SECONDS} if on_heroku() else {}),
    )
    PromptServer(config).run(sockets=[listener])


class Https:
    """Keeps the admin's cookie off plain HTTP wherever the site has HTTPS."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_securely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [
                    (name, value + b"; secure" if name == b"set-cookie" else value)
                    for name, value in message.get("headers", ())
                ]
            await send(message)

        if scope["type"] == "http" and scope["scheme"] == "https":
            await self.app(scope, receive, send_securely)
        elif (
            scope["type"] == "http" and on_heroku() and "x-forwarded-proto" in Headers(scope=scope)
        ):
            # Its router offers both schemes, and redirects nobody.
            await RedirectResponse(URL(scope=scope).replace(scheme="https"))(scope, receive, send)
        else:
            await self.app(scope, receive, send)


class PromptServer(uvicorn.Server):  # type: ignore[misc]
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Stock uvicorn waits for a stalled client, and from Python 3.12 for every open socket."""
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.shutdown()
        asyncio.get_running_loop().call_later(GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
