"""A study's lasting links, which lead to a person's own place or to a new one."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, get_args

from starlette.requests import HTTPConnection
from starlette.responses import Response

from coordlab.engine.commands import MoveOn
from coordlab.engine.person import Stage
from coordlab.server.configs import are_alike, is_preview, setting, studies
from coordlab.server.hub import Unavailable
from coordlab.server.links import Kind, Reach, same_secret, signer
from coordlab.server.markup import AGAIN, BUSY, notice
from coordlab.server.otree_internals.arrivals import (
    labelled,
    resend_form,
    send_to,
    studies_with_sessions,
    take_place,
)
from coordlab.server.recruiting.filling import (
    has_room,
    newest_session,
    open_session_like,
    previews_of,
)
from coordlab.server.recruiting.recruits import Recruit, from_prolific, note_recruit, recruit_of
from coordlab.server.recruiting.repeats import RETURN, already_took_part, turn_away
from coordlab.server.recruiting.returning import note_link, opens, places_for, send_back, taken_by
from coordlab.server.runtime import store
from coordlab.server.sessions import live_session, person_at, tell

PLAIN = re.compile(r"([A-Za-z0-9][A-Za-z0-9_-]{0,63})?")  # safe in a bonus line and a file's name
BY_STUDY_LINK = "coordlab_by_study_link"  # among a participant's vars

NO_ID = (
    "Your ID is missing",
    f"This link does not say who you are, so we could not pay you. {AGAIN}",
    400,
)
UNFILLED = (
    "Your ID is missing",
    f"This link has a placeholder where your ID should be. {AGAIN}",
    400,
)
DAMAGED = ("This link is damaged", f"The ID in it is not valid. {AGAIN}", 400)
CLOSED = ("This study is not open just now", f"Nothing about you was recorded. {RETURN}", 404)
FULL = (
    "This session is full",
    f"Every place in this session is taken. We are sorry. Nothing about you was recorded. {RETURN}",
    404,
)
NOT_BEGUN = ("Please wait", "Your session has not begun. This page will move on by itself.", 200)
NEEDS_SEAT = ("This session is held in a lab", f"It admits only the lab's seats. {RETURN}", 400)
NOT_A_SEAT = (
    "This is not a seat's link",
    "Each seat has a link of its own. Please ask the experimenter, who finds it in the admin.",
    403,
)
NO_SEATS = (
    "This session does not take seat labels",
    "Please tell the experimenter, who needs to create it with labels_are_seats switched on.",
    400,
)


class Link(NamedTuple):
    study: str
    own: Kind | None  # what it was signed for, if for one seat or ID


def read_link(request: HTTPConnection) -> Link | None:
    given, path = _parameters(request), request.scope["path"]
    for study in _linked_studies():
        if same_secret(path, signer().study_path(study)):
            return Link(study, None)
        for kind in get_args(Kind):
            if given[kind] and same_secret(path, signer().own_path(study, kind, given[kind])):
                return Link(study, kind)
    return None


@cache
def _linked_studies() -> set[str]:
    """A link outlasts a mistake in its study, or a move to a server that lacks the study."""
    return {*studies(), *studies().broken, *studies_with_sessions()}


def enter(request: HTTPConnection) -> Response:
    link, given = read_link(request), _parameters(request)
    assert link  # the gateway has checked
    if any("{" in value or "%" in value for value in given.values()):
        return notice(*UNFILLED)
    if not all(map(PLAIN.fullmatch, given.values())):
        return notice(*DAMAGED)
    try:
        if link.own == "seat":
            return _seat(link.study, given["seat"])
        if (pid := given["prolific_pid"]) and not link.own:
            recruit = from_prolific(pid, given["study_id"], given["session_id"])
            if recruit.route == "preview":
                return _preview(link.study, recruit)
            return _admit(link.study, recruit, "shared")
        if given["id"]:
            return _admit(link.study, Recruit(given["id"]), "own" if link.own else "shared")
        return notice(*(NOT_A_SEAT if given["seat"] else NO_ID))
    except Unavailable:
        return notice(*BUSY)


def screen_label(session: Any, label: str, reach: Reach, free: Any) -> Response | None:
    """What a label on one of oTree's own links gets instead of this free place, if anything."""
    if setting(session, "labels_are_seats"):
        return notice(*NOT_A_SEAT)
    if own := places_for(_places_in(session, label), reach):
        return send_back(own[0], reach)
    if not (refusal := turn_away(session, label, reach)) and free:
        note_link(free, reach)
    return refusal


def overflow(place: Any) -> Response | None:
    """Takes someone whose session filled as they read the consent form to the next one like it."""
    if not (place.vars.get(BY_STUDY_LINK) and place.label and _is_stranded(place)):
        return None
    session, recruit = open_session_like(place.session), recruit_of(store, place.code, place.label)
    if not (new := session and _new_place(session, recruit, taken_by(place))):
        return None
    _give_up(place)
    return resend_form(new)


def _parameters(request: HTTPConnection) -> Mapping[str, str]:
    query = {name.lower(): value.strip() for name, value in request.query_params.items()}
    return {n: query.get(n, "") for n in ("prolific_pid", "study_id", "session_id", "id", "seat")}


def _admit(study: str, recruit: Recruit, reach: Reach) -> Response:
    """A place binds its ID to a session and a posting only once they have begun to play there."""
    newest, unused = newest_session(study), []
    own = places_for([p for p in labelled(recruit.id) if _belongs(p.session, study)], reach)
    for place in sorted(own, key=lambda place: -get_args(Stage).index(person_at(place).stage)):
        person = person_at(place)
        reposted = _another_posting(recruit_of(store, place.code, place.label), recruit)
        if not opens(reach, place) or not (reposted or _is_stranded(place)):
            return send_back(place, reach)
        if person.has_taken_part:  # their old completion code would earn a second reward
            return already_took_part(place, reach)
        if (
            not (person.outcome or _is_stranded(place))
            and newest
            and are_alike(place.session, newest)
        ):
            note_recruit(store, place.code, recruit)
            return send_to(place)
        if person.outcome != "no_consent":
            unused.append(place)
    if not newest:
        return notice(*CLOSED)
    if setting(newest, "labels_are_seats"):
        return notice(*NEEDS_SEAT)
    if refusal := turn_away(newest, recruit.id, reach):
        return refusal
    session = open_session_like(newest)
    if not (new := session and _new_place(session, recruit, reach)):
        return _no_room(newest)
    for place in unused:
        _give_up(place)
    return send_to(new)


def _preview(study: str, recruit: Recruit) -> Response:
    if not (newest := newest_session(study)):
        return notice(*CLOSED)
    if setting(newest, "labels_are_seats"):
        return notice(*NEEDS_SEAT)
    return _place_in(previews_of(newest), recruit, "shared")


def _seat(study: str, seat: str) -> Response:
    """A seat has a new occupant in each session, and no other link gives out its label."""
    session = newest_session(study)
    if session and not setting(session, "labels_are_seats"):
        return _again_soon(notice(*NO_SEATS))
    if not session or (live_session(session).session.closed and not _places_in(session, seat)):
        return _again_soon(notice(*NOT_BEGUN))
    return _place_in(session, Recruit(seat), "own")


def _place_in(session: Any, recruit: Recruit, reach: Reach) -> Response:
    own = next(iter(_places_in(session, recruit.id)), None)
    place = own or (has_room(session) and _new_place(session, recruit, reach))
    return send_to(place) if place else _no_room(session)


def _new_place(session: Any, recruit: Recruit, reach: Reach) -> Any:
    if place := take_place(session, recruit.id):
        note_link(place, reach)
        place.vars[BY_STUDY_LINK] = _belongs(session, session.config["name"])
        if recruit.route != "cash":
            note_recruit(store, place.code, recruit)
    return place


def _no_room(session: Any) -> Response:
    return notice(*(CLOSED if live_session(session).session.closed else FULL))


def _is_stranded(place: Any) -> bool:
    """Did its session fill or close before they had answered its consent form?"""
    person = person_at(place)
    if person.reason in ("moved", "removed"):
        return person.reason == "moved"
    return not (person.holds_place or has_room(place.session))


def _give_up(place: Any) -> None:
    """It keeps no ID, so that the payment files have one row for each submission."""
    tell(place, MoveOn())
    note_recruit(store, place.code, None)
    place.label = None


def _places_in(session: Any, label: str) -> list[Any]:
    return [place for place in labelled(label) if place.session_id == session.id]


def _belongs(session: Any, study: str) -> bool:
    personal = not (session.is_demo or is_preview(session) or setting(session, "labels_are_seats"))
    return personal and session.config["name"] == study


def _another_posting(before: Recruit, now: Recruit) -> bool:
    return before.prolific_study not in ("", now.prolific_study) and bool(now.prolific_study)


def _again_soon(page: Response) -> Response:
    page.headers["Refresh"] = "5"
    return page
