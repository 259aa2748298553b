"""What oTree's admin does when it creates, shows or deletes a session."""

import html
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import otree.channels.consumers
import otree.common
import otree.database
import otree.session
import otree.views.admin
import otree.views.cbv
import otree.views.rest
from starlette.concurrency import run_in_threadpool

from coordlab.server.otree_internals import patch
from coordlab.server.otree_internals.exports import creating_or_exporting
from coordlab.server.otree_internals.routes import unlock
from models.errors import InputError

_stock_create = otree.session.create_session


def check_new_sessions(
    fields: Callable[[str, Mapping[str, Any], Any, bool], dict[str, Any]],
) -> None:
    """Refuse bad settings before oTree stores anything, from its form, REST or command line."""
    otree.session.NON_EDITABLE_FIELDS.add("real_world_currency_per_point")  # we count no points

    def checked(session_config_name: str, *, num_participants: Any, **options: Any) -> Any:
        changes = options.pop("modified_session_config_fields", None) or {}
        try:
            config = fields(
                session_config_name, changes, num_participants, bool(options.get("is_demo"))
            )
        except InputError as error:
            raise otree.session.CreateSessionInvalidArgs(str(error)) from None
        return _create(session_config_name, num_participants, config, **options)

    patch(otree.session, "create_session", checked)
    patch(otree.views.rest, "create_session", checked)
    _refuse_plainly()
    _pass_on_what_was_typed()


def copy_session(session: Any, places: int, label: str, changes: Mapping[str, Any]) -> Any:
    """Another with this one's config, which needs neither its study nor its files any more."""
    config = {**session.config, **changes}
    own = {key: config[key] for key in config.keys() - otree.session.NON_EDITABLE_FIELDS}
    # oTree starts from a study that it knows, and takes the apps from that.
    known = otree.session.SESSION_CONFIGS_DICT.values()
    like = next(one for one in known if one["app_sequence"] == config["app_sequence"])
    copy = _create(like["name"], places, own, label=label)
    copy.config = otree.session.SessionConfig(config)
    return copy


def _create(study: str, places: int, config: dict[str, Any], **options: Any) -> Any:
    with _one_transaction():
        session = _stock_create(
            study, num_participants=places, modified_session_config_fields=config, **options
        )
        # The four syllables of oTree's session-wide link are few enough to be guessed.
        session._anonymous_code += otree.common.random_chars_join_code()
        return session


def _pass_on_what_was_typed() -> None:
    """The form's number boxes drop a comma, and oTree rounds the rest or falls back on defaults."""
    form, config = otree.channels.consumers.WSCreateSession, otree.session.SessionConfig
    receive, create = form.post_receive_json, form.create_session_then_send_start_link
    box = config.editable_field_html

    def shown(value: Any) -> str:
        return str(float(value) if isinstance(value, Decimal) else value)

    async def set_aside(self: Any, given: dict[str, Any]) -> None:
        self.typed = {}
        if study := otree.session.SESSION_CONFIGS_DICT.get(given.get("session_config")):
            for name in study.editable_fields():
                field, before = study.html_field_name(name), study[name]
                if not isinstance(before, bool) and (text := given.pop(field, None)) is not None:
                    self.typed |= {} if text == shown(before) else {name: text}
        await receive(self, given)

    async def with_typed(self: Any, **options: Any) -> None:
        options["modified_session_config_fields"] |= self.typed
        await create(self, **options)

    patch(form, "post_receive_json", set_aside)
    patch(form, "create_session_then_send_start_link", with_typed)
    patch(
        config,
        "editable_field_html",
        lambda self, name: box(self, name).replace("type='number'", "type='text'"),
    )


def guard_deletion(objections: Callable[[list[str]], list[str]]) -> None:
    """oTree deletes any session at one click. Our page asks first, and shows why if refused."""
    consumer = otree.channels.consumers.WSDeleteSessions
    delete = consumer.post_receive_json

    async def guarded(self: Any, codes: Any) -> None:
        codes = list(map(str, codes)) if isinstance(codes, list) else []
        if refused := await run_in_threadpool(objections, codes):
            await self.send_json({"refused": refused})
        else:
            await delete(self, codes)

    patch(consumer, "post_receive_json", guarded)
    patch(otree.views.admin.Sessions, "get_template_name", lambda view: "global/Sessions.html")


def show_troubles(troubles: Callable[[], list[str]]) -> None:
    """For the bar at the top of every admin page."""
    otree.views.cbv.AdminView.troubles = lambda view: list(map(html.escape, troubles()))


def _refuse_plainly() -> None:
    """The form shows a refusal as a crash, and puts its traceback into the page as HTML."""
    form = otree.channels.consumers.WSCreateSession
    send = form.send_response_to_browser

    async def plainly(self: Any, event: dict[str, str]) -> None:
        if trace := event.get("traceback"):
            refused = otree.session.CreateSessionInvalidArgs.__name__ in trace
            event["traceback"] = " " if refused else html.escape(trace)  # the page needs one
        await send(self, event)

    patch(form, "send_response_to_browser", plainly)


@contextmanager
def _one_transaction() -> Iterator[None]:
    """oTree commits a new session in stages, so an error or a kill would leave half of one."""
    transaction = otree.database.db._db
    with creating_or_exporting:
        transaction.commit = transaction.flush
        try:
            yield
        except BaseException:
            transaction.rollback()
            raise
        finally:
            del transaction.commit
        transaction.commit()


def show_payments(values: Callable[[Any], dict[str, Any]]) -> None:
    """Feed our template for the Payments tab, which would otherwise miss those who dropped out."""
    patch(otree.views.admin.SessionPayments, "vars_for_template", lambda view: values(view.session))
    unlock("/SessionPayments/")


def show_links(values: Callable[[Any, str], dict[str, Any]]) -> None:
    """A real session's Links tab offers the study's link, where oTree's advises a room."""
    tab = otree.views.admin.SessionStartLinks
    stock_values, stock_name = tab.vars_for_template, tab.get_template_name
    patch(
        tab,
        "vars_for_template",
        lambda view: stock_values(view) | values(view.session, str(view.request.base_url)),
    )
    patch(
        tab,
        "get_template_name",
        lambda view: stock_name(view) if view.session.is_demo else "global/SessionLinks.html",
    )


def show_labels_as_text() -> None:
    """The list of sessions is the one page on which oTree does not escape what was typed."""
    stock = otree.views.admin.Sessions.vars_for_template

    def values(view: Any) -> Any:
        found = stock(view)
        return found | {"sessions": list(map(_Listed, found["sessions"]))}

    patch(otree.views.admin.Sessions, "vars_for_template", values)


class _Listed:
    def __init__(self, session: Any) -> None:
        self._session, self.label = session, html.escape(session.label or "")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)
