"""Our addresses inside oTree's application."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import otree.channels.routing
import otree.middleware
import otree.views.cbv
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp


def wrap_application(wrapper: Callable[[ASGIApp, ASGIApp], ASGIApp]) -> None:
    """Put `wrapper(application, static files)` in front of everything, oTree's lock included."""
    outermost = otree.middleware.CommitTransactionMiddleware
    otree.middleware.CommitTransactionMiddleware = lambda app: wrapper(outermost(app), app)


def add_routes(routes: Sequence[Route]) -> None:
    otree.channels.routing.websocket_routes.extend(routes)  # the one list not yet built


def add_admin_route(
    method: str, path: str, answer: Callable[[Any, Mapping[str, str]], Response]
) -> None:
    """A route for the session in `{code}`, behind oTree's login and its check of forms.

    `answer` gets the session and the request's parameters, and runs in a thread.
    """

    class View(otree.views.cbv.AdminSessionPage):  # type: ignore[misc]
        _requires_login = True

        async def get(self, request: Any, **in_path: str) -> Any:
            given = {**request.query_params, **(self.get_post_data() or {}), **in_path}
            return await run_in_threadpool(answer, self.session, given)

        post = get

    add_routes([Route(path, View, methods=[method])])
