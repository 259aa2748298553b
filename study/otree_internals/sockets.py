"""The websocket settings of the uvicorn that oTree pins, which has no options for them."""

import logging
from typing import Any

from uvicorn.protocols.websockets import websockets_impl


def tune_sockets(path_prefix: str, max_bytes: int) -> None:
    """Game sockets go uncompressed, which saves memory and time, and refuse large frames early."""

    class Protocol(websockets_impl.WebSocketProtocol):  # type: ignore[misc]
        async def process_request(self, path: str, headers: Any) -> Any:
            if path.startswith(path_prefix):
                self.available_extensions, self.max_size = None, max_bytes
            return await super().process_request(path, headers)

    websockets_impl.WebSocketProtocol = Protocol
    # A browser that vanishes while its socket closes is routine, not an error to report.
    logging.getLogger("websockets.server").addFilter(lambda r: r.msg != "closing handshake failed")
