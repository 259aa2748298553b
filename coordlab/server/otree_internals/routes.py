"""Our addresses inside oTree's application."""

from collections.abc import Callable, Sequence
from functools import cache
from mimetypes import MimeTypes
from pathlib import Path

import otree.channels.routing
import otree.common2
import otree.middleware
import starlette.responses
from starlette.routing import Route
from starlette.types import ASGIApp

NEWER_TYPES = {
    ".js": "text/javascript",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


def wrap_application(wrapper: Callable[[ASGIApp, ASGIApp], ASGIApp]) -> None:
    """Put `wrapper(application, static files)` in front of everything, oTree's lock included."""
    outermost = otree.middleware.CommitTransactionMiddleware
    otree.middleware.CommitTransactionMiddleware = lambda app: wrapper(outermost(app), app)


def add_routes(routes: Sequence[Route]) -> None:
    otree.channels.routing.websocket_routes.extend(routes)  # the one list not yet built


def unlock(prefix: str) -> None:
    """Let requests under this path run outside the lock that every participant's page needs."""
    unlocked = otree.middleware._get_paths_without_lock
    otree.middleware._get_paths_without_lock = lambda: [*unlocked(), prefix]


@cache
def static_paths() -> set[str]:
    """Listed once, so that no path that a visitor made up is ever looked for on a disk."""
    return {
        f"/static/{file.relative_to(folder).as_posix()}"
        for folder in otree.common2.static_files_app.all_directories
        for file in Path(folder).rglob("[!.]*")
        if file.is_file()
    }


def use_standard_file_types() -> None:
    """Python's own table, not the system's: some Windows registries call a script plain text."""
    standard = MimeTypes()
    for suffix, kind in NEWER_TYPES.items():
        standard.add_type(kind, suffix)
    starlette.responses.mimetypes_guess_type = standard.guess_type  # type: ignore[attr-defined]
