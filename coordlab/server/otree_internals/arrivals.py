"""How a visitor gets a place in a session."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from random import SystemRandom
from typing import Any

import otree.common
import otree.database
import otree.session
import otree.settings
import otree.views.cbv
import otree.views.participant
import otree.views.rest
import sqlalchemy
from otree.database import db
from otree.models import Participant, Session
from starlette.responses import RedirectResponse, Response

from coordlab.server.engines import explained
from coordlab.server.links import Reach, signer
from coordlab.server.otree_internals import patch

MAX_VISITS = 20_000  # to one session
PLAIN_LABEL = sqlalchemy.func.lower(sqlalchemy.func.trim(Participant.label))
sqlalchemy.Index("participant_by_label", PLAIN_LABEL)  # made with oTree's table


def sign_start_links() -> None:
    """Wherever oTree gives out a participant's link, it holds their ticket and not their code."""
    unsigned = otree.common.participant_start_url
    patch(otree.common, "participant_start_url", lambda code: unsigned(signer().ticket(code)))
    # oTree's codes and form tokens share a generator, whose next numbers follow from its last.
    patch(otree.common, "rng", SystemRandom())
    patch(otree.views.cbv, "rng", SystemRandom())
    describe = otree.views.rest.RESTGetSessionInfo.post

    def with_links(view: Any, **asked: Any) -> Any:
        if (response := describe(view, **asked)).status_code != 200:
            return response
        found = json.loads(response.body)
        for person in found["participants"]:
            path = otree.common.participant_start_url(person["code"])
            person["start_url"] = str(view.request.base_url.replace(path=path))
        return Response(json.dumps(found))

    patch(otree.views.rest.RESTGetSessionInfo, "post", with_links)
    patch(otree.views.rest.RESTGetSessionInfoLegacy, "get", with_links)


def is_room(name: str) -> bool:
    return any(room["name"] == name for room in otree.settings.ROOMS)


def is_session_link(code: str) -> bool:
    """It needs neither oTree's lock nor its transaction."""
    query = sqlalchemy.select([Session.id]).where(Session._anonymous_code == code)
    with explained():
        return otree.database.engine.scalar(query) is not None


def start_demo(study: str) -> Response:
    """Create a session for one person, and send them into it."""
    session: Session = otree.session.create_session(study, num_participants=1, is_demo=True)
    return send_to(session.get_participants()[0])


def send_to(place: Participant) -> Response:
    """This hands over their ticket."""
    return RedirectResponse(place._start_url(), status_code=302)


def labelled(label: str) -> list[Participant]:
    """Everyone in any session with this label, however it was typed."""
    return list(Participant.objects_filter(sqlalchemy.func.lower(label.strip()) == PLAIN_LABEL))


def labels_of(session: Session) -> dict[str, str]:
    pairs = session.pp_set.with_entities(Participant.code, Participant.label)
    return {code: label for code, label in pairs if label}


def places_with(codes: list[str]) -> list[Participant]:
    return list(Participant.objects_filter(Participant.code.in_(codes)))


def sessions_of(study: str) -> list[Session]:
    """Oldest first, without demos and archived ones."""
    sessions = Session.objects_filter(is_demo=False, archived=False).order_by(Session.id)
    return [session for session in sessions if session.config["name"] == study]


def studies_with_sessions() -> set[str]:
    """It needs neither oTree's lock nor its transaction."""
    with explained():
        configs = otree.database.engine.execute(sqlalchemy.select([Session.config]))
        return {config["name"] for (config,) in configs}


def spare_place(session: Session, may_add: bool = True) -> Participant | None:
    """One that nobody has visited. Call it under oTree's lock.

    oTree has a row for each visitor, whether or not they ever answer, so more are made as needed.
    """
    _wait_for_other_servers(session)
    if spare := session.pp_set.filter_by(visited=False).order_by("id").first():
        return spare
    if not may_add or session.num_participants >= MAX_VISITS:
        return None
    first = session.pp_set.order_by("id").first()
    session.num_participants = number = session.num_participants + 1
    spare = Participant(id_in_session=number, session=session, _session_code=session.code)
    spare._max_page_index = first._max_page_index
    db.add(spare)
    for player in first.get_players():
        shared = {name: getattr(player, name) for name in ("subsession_id", "group_id")}
        own = {"participant": spare, "id_in_group": number, "_role": ""}
        db.add(type(player)(session=session, round_number=1, **shared, **own))
    db._db.flush()
    return spare


def take_place(session: Session, label: str) -> Participant | None:
    return otree.views.participant.mark_visited_and_record_label(spare_place(session), label)


def resend_form(place: Participant) -> Response:
    """Have the browser repeat its request on this place's first page."""
    place.initialize(None)
    page = place._url_i_should_be_on().replace(place.code, signer().ticket(place.code), 1)
    return RedirectResponse(page, status_code=307)


def screen_arrivals(
    instead: Callable[[Any, str, Reach, Any], Response | None], has_room: Callable[[Any], bool]
) -> None:
    """Look at a label before it is put on a free place, by whichever of oTree's links it came."""
    views, reach = otree.views.participant, ContextVar[Reach]("reach")
    stock_by_cookies, stock_initialize = views.get_participant_by_cookies, Participant.initialize

    def next_free(session: Session) -> Participant | None:
        return spare_place(session, has_room(session))  # its first page tells a latecomer why not

    def screen(session: Session, label: str | None, free: Participant | None) -> Any:
        if label and (page := instead(session, label, reach.get(), free)):
            raise _Answer(page)
        return free

    def by_label(session: Session, label: str | None) -> Any:
        return screen(session, label, next_free(session))

    def by_cookies(session: Session, cookies: Any) -> Any:
        known = f"session_{session.code}_participant" in cookies
        return stock_by_cookies(session, cookies) if known or next_free(session) else None

    def initialize(place: Participant, label: str | None) -> None:
        if not (place.label or place._index_in_pages):  # else oTree ignores the label
            screen(place.session, label, place)
        stock_initialize(place, label)

    def answering(get: Callable[..., Response], its_reach: Reach) -> Callable[..., Response]:
        def screened(view: Any, request: Any) -> Response:
            reach.set(its_reach)
            try:
                return get(view, request)
            except _Answer as answer:
                return answer.page

        return screened

    patch(views, "get_participant_by_label", by_label)
    patch(views, "get_participant_by_cookies", by_cookies)
    patch(Participant, "initialize", initialize)
    patch(views.SessionWideLink, "get", answering(views.SessionWideLink.get, "shared"))
    # A room's name is no secret, and a room gives a start link to anyone.
    for view in (views.AssignVisitorToRoom, views.InitializeParticipant):
        patch(view, "get", answering(view.get, "public"))


def _wait_for_other_servers(session: Session) -> None:
    """One that has just lost its claim on PostgreSQL may not know, and be giving out this place."""
    row = Session.objects_filter(id=session.id).with_entities(Session.id)
    row.with_for_update(key_share=True).all()


@dataclass
class _Answer(Exception):
    page: Response


def when_full(page: Callable[[], Response]) -> None:
    patch(otree.views.participant, "no_participants_left_http_response", page)
