"""uvicorn's connections, with the limits for which the release that oTree pins has no options."""

import asyncio
import sys
from collections import OrderedDict
from contextlib import suppress
from functools import cache
from typing import Any

import h11
from uvicorn.protocols.http import auto, h11_impl
from uvicorn.protocols.websockets import websockets_impl
from websockets.exceptions import ProtocolError

from coordlab.server.gateway.screening import needed_headers
from coordlab.server.rate_limiter import BURST, PER_SECOND, RateLimiter

TRUSTED = "coordlab.trusted"  # in a request's scope, once its sender has shown who they are

OPEN_FILES = 10_240  # the most that macOS allows
FILES_KEPT_FREE = 96  # for databases, child processes, and connections just accepted
REQUEST_SECONDS = 8  # for a request's head to arrive
READING_SECONDS = 60  # for a browser to take some of its response
READ_BYTES = 16_384  # parsed at a go, while every game waits
MAX_HEAD_BYTES, MAX_HEAD_LINES, MAX_CHUNKS_A_READ = 32_768, 200, 200
MAX_MESSAGE_BYTES, MAX_ADMIN_MESSAGE_BYTES = 4096, 1_000_000
HANDSHAKE = (b"connection", b"upgrade", b"sec-websocket-key", b"sec-websocket-version")
UNREADABLE = (
    b"HTTP/1.1 %d Refused\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    b"The request is malformed, or its headers are too large. Clearing cookies may help."
)

# Connections that may be closed to make room, the longest idle first.
_spare = OrderedDict[Any, None]()


def limit_connections() -> None:
    auto.AutoHTTPProtocol = HttpConnection
    websockets_impl.WebSocketProtocol = SocketConnection
    capacity()


@cache
def capacity() -> int:
    """Raises the limit on open files, as a login's usual 256 or 1,024 would turn players away."""
    if sys.platform == "win32":
        return OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = max(soft, min(hard, OPEN_FILES))
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - FILES_KEPT_FREE, files // 2)


def _offer(connection: Any) -> None:
    _spare[connection] = None
    _spare.move_to_end(connection)


def _make_room() -> None:
    while _spare:
        oldest, _ = _spare.popitem(last=False)
        if not oldest.is_in_use():
            oldest.transport.abort()
            return


class Parser(h11.Connection):
    """h11 takes microseconds over each header or chunk, and a few bytes make one."""

    def __init__(self, transport: asyncio.Transport) -> None:
        super().__init__(h11.SERVER, MAX_HEAD_BYTES)
        self._transport, self._chunks = transport, 0

    def receive_data(self, data: bytes) -> None:
        self._chunks = 0
        super().receive_data(data)

    def next_event(self) -> Any:
        try:
            return self._next_within_limits()
        except h11.RemoteProtocolError as error:  # uvicorn then hangs up, without a word
            if self.our_state in (h11.IDLE, h11.SEND_RESPONSE):
                self._transport.write(UNREADABLE % error.error_status_hint)
            raise

    def _next_within_limits(self) -> Any:
        if self.their_state is h11.IDLE:
            head = self.trailing_data[0].partition(b"\r\n\r\n")[0]
            if len(head) > MAX_HEAD_BYTES or head.count(b"\n") > MAX_HEAD_LINES:
                raise h11.RemoteProtocolError("too many headers", 431)
        event = super().next_event()
        self._chunks += isinstance(event, h11.Data)
        if self._chunks > MAX_CHUNKS_A_READ:
            raise h11.RemoteProtocolError("too many chunks")
        return event


class HttpConnection(h11_impl.H11Protocol):  # type: ignore[misc]
    """Stock waits for ever for a first request, the rest of a head, or a reader."""

    _timer: asyncio.TimerHandle | None = None
    _unsent = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.conn, transport.max_size = Parser(transport), READ_BYTES
        self._allow(REQUEST_SECONDS)
        _offer(self)
        if len(self.connections) > capacity():
            _make_room()

    def on_response_complete(self) -> None:
        if self in self.connections:
            self._allow(self.timeout_keep_alive + REQUEST_SECONDS)
            _offer(self)
        super().on_response_complete()

    def handle_upgrade(self, event: h11.Request) -> None:
        # websockets fails on a long or non-ASCII header. Leaving out the offer of compression,
        # which every browser makes, saves up to 0.2 MB for each player.
        kept = needed_headers(self.headers) + [h for h in self.headers if h[0] in HANDSHAKE]
        self.headers: Any = [(name, value) for name, value in kept if value.isascii()]
        self._let_go()
        super().handle_upgrade(event)

    def connection_lost(self, error: Exception | None) -> None:
        self._let_go()
        super().connection_lost(error)

    def is_in_use(self) -> bool:
        return self._is_answering() and bool(self.scope.get(TRUSTED))

    def _is_answering(self) -> bool:
        return bool(self.cycle) and not (self.cycle.response_complete or self.flow.write_paused)

    def _allow(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(seconds, self._close_unless_busy)

    def _close_unless_busy(self) -> None:
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        if self._unsent not in (0, before):
            self._allow(READING_SECONDS)
        elif self._is_answering():
            self._allow(REQUEST_SECONDS)
        else:
            self.transport.abort()

    def _let_go(self) -> None:
        _spare.pop(self, None)
        if self._timer:
            self._timer.cancel()


class SocketConnection(websockets_impl.WebSocketProtocol):  # type: ignore[misc]
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.close_timeout = 2
        self._frames = RateLimiter(4 * BURST, 4 * PER_SECOND)  # pings and fragments count too
        _offer(self)

    def connection_lost(self, error: Exception | None) -> None:
        _spare.pop(self, None)
        super().connection_lost(error)

    def is_in_use(self) -> bool:
        return bool(self.scope and self.scope.get(TRUSTED))

    async def process_request(self, path: str, headers: Any) -> Any:
        answer = await super().process_request(path, headers)
        admin = self.is_in_use() and not self.scope["path"].startswith("/play/")
        self.max_size = MAX_ADMIN_MESSAGE_BYTES if admin else MAX_MESSAGE_BYTES
        return answer

    async def read_frame(self, max_size: int | None) -> Any:
        if not self._frames.spend():
            raise ProtocolError("too many frames")
        return await super().read_frame(max_size)

    async def close(self, *code_and_reason: Any) -> None:
        if not self.closed:  # stock fails on a socket that was lost before it had opened
            await super().close(*code_and_reason)

    async def close_connection(self) -> None:
        with suppress(OSError):  # stock fails to half-close a socket that the browser has reset
            await super().close_connection()
