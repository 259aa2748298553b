"""oTree's exports: off the event loop, safe in a spreadsheet, and with our tables among them."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, TextIO

import otree.channels.consumers
import otree.database
import otree.export
from starlette.concurrency import run_in_threadpool
from websockets.exceptions import InvalidState

from coordlab.server.otree_internals import patch
from coordlab.server.otree_internals.threads import slow_turn

FRAGMENT_CHARACTERS = 65_536

# oTree's own exports make several queries, and fail if a session appears between two of them.
creating_or_exporting = threading.Lock()


def exports_in_threads() -> None:
    """The Data page's downloads, which also held the lock that every page needs."""
    consumer = otree.channels.consumers.WSExportData

    def export(request: Any, reply: dict[str, Any]) -> None:
        async def collect(content: Any) -> None:
            reply.update(content)

        with otree.database.session_scope():
            asyncio.run(consumer.post_receive_json(SimpleNamespace(send_json=collect), request))

    async def on_receive(self: Any, websocket: Any, request: Any) -> None:
        reply: dict[str, Any] = {}
        try:
            async with slow_turn:
                await run_in_threadpool(export, request, reply)
        finally:  # a failed export has a reply too, which the page shows
            if reply:
                with suppress(InvalidState):  # the page was closed halfway through
                    await self.websocket.send_text(_fragments(reply))

    def undisturbed(write: Callable[..., None]) -> Callable[..., None]:
        def locked(*arguments: Any, **options: Any) -> None:
            with creating_or_exporting:
                write(*arguments, **options)

        return locked

    patch(consumer, "on_receive", on_receive)
    for name in ("export_wide", "export_app"):
        for module in (otree.export, otree.channels.consumers):
            patch(module, name, undisturbed(getattr(module, name)))


async def _fragments(reply: dict[str, Any]) -> AsyncIterator[str]:
    """One JSON message, in pieces between which play goes on. The pinned uvicorn passes them on."""
    table = reply.pop("data", "")
    yield json.dumps(reply).removesuffix("}") + ', "data": "'
    for start in range(0, len(table), FRAGMENT_CHARACTERS):
        yield json.dumps(table[start : start + FRAGMENT_CHARACTERS])[1:-1]
        await asyncio.sleep(0)
    yield '"}'


def write_tables_whole(protect: Callable[[str], str]) -> None:
    """Our exports arrive as finished CSV text. In oTree's own, text cannot run as a formula."""
    stock_export, stock_cell = otree.export.custom_export_app, otree.export.sanitize_for_csv

    def export(
        app: str, file: TextIO, session_code: str | None = None, function_name: str = ""
    ) -> None:
        function = otree.export.get_custom_export_functions(app).get(function_name)
        if whole := getattr(function, "as_csv", None):
            file.write(whole(session_code))
        else:
            stock_export(app, file, session_code, function_name or "custom_export")

    def cell(value: Any) -> Any:
        risky = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
        return stock_cell(protect(value) if risky else value)

    patch(otree.export, "custom_export_app", export)
    patch(otree.channels.consumers, "custom_export_app", export)
    patch(otree.export, "sanitize_for_csv", cell)
