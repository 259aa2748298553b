"""uvicorn, fit to stand behind a proxy that ends TLS, and to be stopped by a service manager."""

import asyncio
import socket

import uvicorn
from starlette.types import ASGIApp

from coordlab.server.store import on_heroku

GRACE_SECONDS = 3
KEEP_ALIVE_SECONDS = 95  # Heroku's router reuses an idle connection for up to 90 s


def run_web_server(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        log_config=None,
        ws="websockets",
        workers=1,  # whatever WEB_CONCURRENCY says
        **({"timeout_keep_alive": KEEP_ALIVE_SECONDS} if on_heroku() else {}),
    )
    PromptServer(config).run(sockets=[listener])


class PromptServer(uvicorn.Server):  # type: ignore[misc]
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Stock uvicorn waits for a stalled client, and for every open socket."""
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.shutdown()
        asyncio.get_running_loop().call_later(GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
