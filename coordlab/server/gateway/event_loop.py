"""The server's event loop, on any system."""

import asyncio
import platform
import selectors
import time
from collections.abc import Callable, Collection
from typing import Any

import uvicorn
from uvicorn.loops import auto

from coordlab.server.otree_internals import patch

ACCEPTED_AT_A_GO = 8
WINDOWS_SOCKETS = 512  # the most that select() takes there
POLL_SECONDS = 0.002


def use_our_loop() -> None:
    patch(auto, "auto_loop_setup", lambda: asyncio.set_event_loop(new_loop()))


def before_stopping(prepare: Callable[[], None]) -> None:
    """Call this as soon as a signal to stop comes, whichever command started the server."""
    stock = uvicorn.Server.handle_exit

    def handle_exit(server: Any, *signal: Any) -> None:
        prepare()
        stock(server, *signal)

    patch(uvicorn.Server, "handle_exit", handle_exit)


def new_loop() -> asyncio.AbstractEventLoop:
    """Windows's other kind of loop stops listening if a visitor hangs up while being accepted."""
    return Loop(BatchedSelector() if platform.system() == "Windows" else None)


class Loop(asyncio.SelectorEventLoop):
    async def create_server(self, *arguments: Any, backlog: int = 100, **options: Any) -> Any:
        """Stock accepts the whole backlog at once, and so runs out of files before we see one."""
        server = await super().create_server(*arguments, backlog=ACCEPTED_AT_A_GO, **options)
        for listener in server.sockets:
            with listener.dup() as same:
                same.listen(backlog)
        return server


class BatchedSelector(selectors.SelectSelector):
    """With more sockets than select() takes, it asks about a batch at a time."""

    def _select(
        self, readers: Collection[int], writers: Collection[int], _: object, timeout: float | None
    ) -> Any:
        select = super()._select  # type: ignore[misc]
        if (most := max(len(readers), len(writers))) <= WINDOWS_SOCKETS:
            return select(readers, writers, [], timeout)
        readers, writers, readable, writable = list(readers), list(writers), [], []
        for start in range(0, most, WINDOWS_SOCKETS):
            batch = slice(start, start + WINDOWS_SOCKETS)
            found = select(readers[batch], writers[batch], [], 0)
            readable += found[0]
            writable += found[1]
        if not (readable or writable):
            time.sleep(POLL_SECONDS if timeout is None else min(timeout, POLL_SECONDS))
        return readable, writable, []
