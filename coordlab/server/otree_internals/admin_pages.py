"""Admin pages of our own."""

from collections.abc import Callable, Mapping
from typing import Any

import otree.views.cbv
from otree.database import db
from otree.models import Session
from otree.templating import render
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response
from starlette.routing import Route

from coordlab.server.otree_internals.routes import add_routes, unlock


class AdminRequest(otree.views.cbv.AdminView):  # type: ignore[misc]
    """oTree checks the login, and the token of any form."""

    _requires_login = True

    @property
    def given(self) -> dict[str, Any]:
        request = self.request
        return {**request.query_params, **(self.get_post_data() or {}), **request.path_params}

    @property
    def otree_session(self) -> Any:
        """The one that `{code}` in the path names."""
        return db.get_or_404(Session, code=self.request.path_params["code"])

    def page(self, template: str, values: Mapping[str, Any], status: int = 200) -> Response:
        response: Response = render(template, self.get_context_data(**values))
        response.status_code = status
        return response


Answer = Callable[[AdminRequest], Response]


def add_admin_pages(prefix: str, answers: Mapping[tuple[str, str], Answer]) -> None:
    """Each answer, by method and path, runs in a thread and outside oTree's lock on pages."""
    add_routes(
        [Route(prefix + path, _view(a), methods=[method]) for (method, path), a in answers.items()]
    )
    unlock(prefix)


def _view(answer: Answer) -> type[AdminRequest]:
    class View(AdminRequest):
        async def get(self, request: Any, **in_path: str) -> Any:
            return await run_in_threadpool(answer, self)

        post = get

    return View
