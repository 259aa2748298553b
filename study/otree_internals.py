"""The one module that touches oTree's private parts. oTree is pinned exactly for its sake.

Each use is covered in tests/server/test_otree.py.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import otree.channels.consumers
import otree.channels.routing
import otree.database
import otree.middleware
import otree.session
import otree.tasks
import otree.views.admin
import otree.views.cbv
import otree.views.participant
import otree.views.rest
import sqlalchemy
from otree.api import Page
from otree.models import Participant, Session
from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from models.errors import InputError


class PlainFormPage(Page):  # type: ignore[misc]
    """A page that reads its own form, so that answers need no columns in oTree's tables."""

    def submitted(self, player: Any, form: Mapping[str, str]) -> dict[str, Any] | None:
        """Act on the form, or return template values that explain what is wrong with it."""
        raise NotImplementedError

    def failed(self, error: Exception) -> Response | None:
        """A page to show in place of oTree's error page."""
        raise NotImplementedError

    def instead(self, player: Any) -> Response | None:
        """A page to show in place of this one."""
        return None

    def post(self) -> Any:
        form = {name: value for name, value in self._form_data.items() if isinstance(value, str)}
        objection = self.submitted(self.player, form)
        if not self._is_displayed():
            self._record_page_completion_time()
            self._increment_index_in_pages()
        elif objection:
            return self.render_page(self.get_context_data() | objection)
        return self._redirect_to_page_the_user_should_be_on()

    def inner_dispatch(self, request: Any) -> Any:
        try:
            return self.instead(self.player) or super().inner_dispatch(request)
        except Exception as error:
            if response := self.failed(error):
                return response
            raise


def use_database(url: str, connect_args: Mapping[str, Any]) -> None:
    """Give each of oTree's transactions a connection of its own.

    Stock oTree shares one between threads, so an export can roll back a participant's page. It
    also keeps SQLite in the working folder, or in memory, where its own advice is to delete it.
    """
    engine = sqlalchemy.create_engine(
        url, poolclass=sqlalchemy.pool.QueuePool, pool_pre_ping=True, connect_args=connect_args
    )
    if engine.name == "sqlite":
        pragmas = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON"
        sqlalchemy.event.listen(engine, "connect", lambda opened, _: opened.executescript(pragmas))
    otree.database.engine = engine
    otree.database.DBSession.configure(bind=engine)
    # Pages commit on the event loop, which must never wait for the thread that creates a session.
    otree.channels.consumers.BaseCreateSession.lock = otree.middleware.lock2
    # The timeout worker's first query is never committed, and would lock SQLite for good.
    worker = otree.tasks.Worker
    worker.__init__ = otree.database.session_scope()(worker.__init__)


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


def check_new_sessions(
    fields: Callable[[str, Mapping[str, Any], Any, bool], dict[str, Any]],
) -> None:
    """Refuse bad settings before oTree stores anything, from its form, REST or command line."""
    create = otree.session.create_session

    def checked(session_config_name: str, *, num_participants: Any, **options: Any) -> Any:
        changes = options.pop("modified_session_config_fields", None) or {}
        try:
            config = fields(
                session_config_name, changes, num_participants, bool(options.get("is_demo"))
            )
        except InputError as error:
            raise otree.session.CreateSessionInvalidArgs(str(error)) from None
        return create(
            session_config_name,
            num_participants=num_participants,
            modified_session_config_fields=config,
            **options,
        )

    otree.session.create_session = otree.views.rest.create_session = checked


def start_demo(study: str) -> RedirectResponse:
    """Create a session for one person, and send them into it."""
    session: Session = otree.session.create_session(study, num_participants=1, is_demo=True)
    return RedirectResponse(start_link(session.get_participants()[0]), status_code=302)


def start_link(participant: Participant) -> str:
    return str(participant._start_url())


def labelled(label: str) -> list[Participant]:
    """Everyone in any session with this label, however it was typed."""
    stored = sqlalchemy.func.lower(sqlalchemy.func.trim(Participant.label))
    return list(Participant.objects_filter(stored == sqlalchemy.func.lower(label.strip())))


def labels_of(session: Session) -> dict[str, str]:
    pairs = session.pp_set.with_entities(Participant.code, Participant.label)
    return {code: label for code, label in pairs if label}


def screen_arrivals(turn_away: Callable[[Any, str | None], Response | None]) -> None:
    """Look at a label before it takes a place, on the session-wide link and a room's alike."""
    views = otree.views.participant
    next_free = views.get_participant_by_label

    def by_label(session: Session, label: str | None) -> Any:
        returning = [p for p in labelled(label) if p.session_id == session.id] if label else []
        if not returning and (page := turn_away(session, label)):
            raise _Answer(page)
        return returning[0] if returning else next_free(session, None)

    def answering(get: Callable[..., Response]) -> Callable[..., Response]:
        def screened(view: Any, request: Any) -> Response:
            try:
                return get(view, request)
            except _Answer as answer:
                return answer.page

        return screened

    views.get_participant_by_label = by_label
    for view in (views.SessionWideLink, views.AssignVisitorToRoom):
        view.get = answering(view.get)


@dataclass
class _Answer(Exception):
    page: Response


def when_full(page: Callable[[], Response]) -> None:
    otree.views.participant.no_participants_left_http_response = page


def show_payments(values: Callable[[Any], dict[str, Any]]) -> None:
    """Feed our template for the Payments tab, which would otherwise miss those who dropped out."""
    otree.views.admin.SessionPayments.vars_for_template = lambda view: values(view.session)


def forbid_advancing(reason: str) -> None:
    """oTree's button would submit a page on a participant's behalf, the consent form included."""
    otree.views.admin.AdvanceSession.post = lambda *_, **__: Response(reason, status_code=409)


def set_payoff(participant: Participant, amount: Any, status: str) -> None:
    participant.payoff, participant.status = amount, status
