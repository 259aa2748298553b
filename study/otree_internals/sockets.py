"""The websocket settings of the uvicorn that oTree pins, which has no options for them."""

import logging
from typing import Any

from uvicorn.protocols.websockets import websockets_impl
from websockets.exceptions import ConnectionClosed


def tune_sockets(path_prefix: str, max_bytes: int) -> None:
    """No socket is compressed, and game sockets refuse large frames early.

    Every browser offers compression, which would take up to 0.2 MB for each player.
    """

    class Protocol(websockets_impl.WebSocketProtocol):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options)
            self.available_extensions = None

        async def process_request(self, path: str, headers: Any) -> Any:
            if path.startswith(path_prefix):
                self.max_size = max_bytes
            return await super().process_request(path, headers)

        async def close(self, *code_and_reason: Any) -> None:
            if not self.closed:  # stock fails on a socket that was lost before it had opened
                await super().close(*code_and_reason)

    websockets_impl.WebSocketProtocol = Protocol
    logging.getLogger("websockets.server").addFilter(_is_news)


def _is_news(record: logging.LogRecord) -> bool:
    """A browser that vanishes while its socket opens or closes is routine."""
    vanished = record.exc_info and isinstance(record.exc_info[1], ConnectionClosed)
    return not vanished and record.msg != "closing handshake failed"
