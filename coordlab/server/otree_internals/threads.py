"""Takes the admin's pages and REST calls off the event loop, which play shares with them."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from typing import Any

import otree.channels.consumers
import otree.views.cbv
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from coordlab.server.otree_internals import patch

Dispatch = Callable[[Any], Awaitable[None]]

# Slow admin requests wait here, where they take up none of the few threads that pages need.
slow_turn = asyncio.Semaphore(2)


def admin_views_in_threads() -> None:
    """They include creating a session and the wide export."""
    for view in (otree.views.cbv.AdminView, otree.views.cbv.BaseRESTView):
        patch(view, "dispatch", _in_thread(view.dispatch))


def send_through(loop: asyncio.AbstractEventLoop) -> None:
    """From a thread, oTree would write to its sockets on an event loop of its own."""
    layer = otree.channels.consumers.channel_layer
    patch(
        layer,
        "sync_send",
        lambda group, data: asyncio.run_coroutine_threadsafe(layer.send(group, data), loop),
    )


def _in_thread(dispatch: Dispatch) -> Dispatch:
    async def threaded(view: Any) -> None:
        work = view.inner_dispatch

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            response = await run_in_threadpool(work, view.request)
            if inspect.isawaitable(response):
                response = await response
            await response(scope, receive, send)

        view.inner_dispatch = lambda request: respond
        await dispatch(view)

    return threaded
