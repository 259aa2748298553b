"""oTree's exports: off the event loop, safe in a spreadsheet, and with our tables among them."""

import asyncio
import threading
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TextIO

import otree.channels.consumers
import otree.database
import otree.export
from starlette.concurrency import run_in_threadpool

from study.otree_internals.threads import slow_turn

# oTree's own exports make several queries, and fail if a session appears between two of them.
creating_or_exporting = threading.Lock()


def exports_in_threads() -> None:
    """The Data page's downloads, which also held the lock that every page needs."""
    consumer = otree.channels.consumers.WSExportData

    def export(request: Any) -> list[Any]:
        replies: list[Any] = []

        async def collect(reply: Any) -> None:
            replies.append(reply)

        with otree.database.session_scope():
            asyncio.run(consumer.post_receive_json(SimpleNamespace(send_json=collect), request))
        return replies

    async def on_receive(self: Any, websocket: Any, request: Any) -> None:
        async with slow_turn:
            replies = await run_in_threadpool(export, request)
        for reply in replies:
            await self.send_json(reply)

    def undisturbed(write: Callable[..., None]) -> Callable[..., None]:
        def locked(*arguments: Any, **options: Any) -> None:
            with creating_or_exporting:
                write(*arguments, **options)

        return locked

    consumer.on_receive = on_receive
    for name in ("export_wide", "export_app"):
        for module in (otree.export, otree.channels.consumers):
            setattr(module, name, undisturbed(getattr(module, name)))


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

    otree.export.custom_export_app = otree.channels.consumers.custom_export_app = export
    otree.export.sanitize_for_csv = cell
