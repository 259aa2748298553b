"""Our addresses inside oTree's application."""

from collections.abc import Callable, Sequence

import otree.channels.routing
import otree.middleware
from starlette.routing import Route
from starlette.types import ASGIApp

from coordlab.server.otree_internals import patch


def wrap_application(wrapper: Callable[[ASGIApp, ASGIApp], ASGIApp]) -> None:
    """Put `wrapper(application, static files)` in front of everything, oTree's lock included."""
    outermost = otree.middleware.CommitTransactionMiddleware
    patch(otree.middleware, "CommitTransactionMiddleware", lambda app: wrapper(outermost(app), app))


def add_routes(routes: Sequence[Route]) -> None:
    otree.channels.routing.websocket_routes.extend(routes)  # the one list not yet built


def unlock(prefix: str) -> None:
    """Let requests under this path run outside the lock that every participant's page needs."""
    unlocked = otree.middleware._get_paths_without_lock
    patch(otree.middleware, "_get_paths_without_lock", lambda: [*unlocked(), prefix])
