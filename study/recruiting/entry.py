"""A study's lasting link, which leads to a person's own place or to its newest session."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from models.games.person import DOOR, Person, Stage
from study.configs import setting, studies
from study.demo import signature
from study.hub import Unavailable
from study.markup import BUSY, notice
from study.otree_internals.arrivals import labelled, newest_session, start_link, take_place
from study.recruiting.recruits import Recruit, note_prolific, recruit_of
from study.recruiting.repeats import REPEAT, RETURN, turn_away
from study.runtime import hub, store
from study.sessions import hosted_session

PROLIFIC_QUERY = (
    "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)
PLAIN = re.compile(r"([A-Za-z0-9][A-Za-z0-9_-]{0,63})?")  # safe in a bonus line and a file's name

AGAIN = "Please open the study again from where you signed up, or ask the researchers."
UNKNOWN = ("This link is not valid", AGAIN, 404)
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
NO_SEATS = (
    "This session does not take seat labels",
    "Please tell the experimenter, who needs to create it with labels_are_seats switched on.",
    400,
)


def study_path(study: str) -> str:
    """It cannot be guessed, and hides the study's name, which may give its purpose away."""
    return f"/study/{signature(f'study {study}')}"


def study_links(address: str, study: str, for_seats: bool) -> list[tuple[str, str]]:
    """What each form of the link is for, and that form."""
    link = address.rstrip("/") + study_path(study)
    if for_seats:
        return [("A lab seat", f"{link}?seat=A1")]
    return [("Prolific", link + PROLIFIC_QUERY), ("Any other ID", f"{link}?id=12345")]


def enter(request: Request) -> Response:
    study = next((name for name in studies() if study_path(name) == request.scope["path"]), None)
    if not study:
        return notice(*UNKNOWN)
    given = _parameters(request)
    if any("{" in value or "%" in value for value in given.values()):
        return notice(*UNFILLED)
    if not all(map(PLAIN.fullmatch, given.values())):
        return notice(*DAMAGED)
    try:
        if pid := given["prolific_pid"]:
            return _admit(study, Recruit(pid, "prolific", given["study_id"], given["session_id"]))
        if given["id"]:
            return _admit(study, Recruit(given["id"]))
        return _seat(study, given["seat"]) if given["seat"] else notice(*NO_ID)
    except Unavailable:
        return notice(*BUSY)


def _parameters(request: Request) -> Mapping[str, str]:
    query = {name.lower(): value.strip() for name, value in request.query_params.items()}
    return {n: query.get(n, "") for n in ("prolific_pid", "study_id", "session_id", "id", "seat")}


def _admit(study: str, recruit: Recruit) -> Response:
    own = [place for place in labelled(recruit.id) if _belongs(place.session, study)]
    for place in sorted(own, key=lambda place: -get_args(Stage).index(_person(place).stage)):
        person, before = _person(place), recruit_of(store, place.code, place.label)
        if person.stage != "done" or not _another_posting(before, recruit):
            return _send_to(place)
        if person.consented:  # their old completion code would earn a second reward
            return notice(*REPEAT)
    if not (session := newest_session(study)):
        return notice(*CLOSED)
    if setting(session, "labels_are_seats"):
        return notice(*NEEDS_SEAT)
    return turn_away(session, recruit.id) or _place(session, recruit)


def _seat(study: str, seat: str) -> Response:
    """A seat has a new occupant in each session."""
    session = newest_session(study)
    if session and not setting(session, "labels_are_seats"):
        return _again_soon(notice(*NO_SEATS))
    if session and (own := [place for place in labelled(seat) if place.session_id == session.id]):
        return _send_to(own[0])
    if not session or hosted_session(session).session.closed:
        return _again_soon(notice(*NOT_BEGUN))
    return _place(session, Recruit(seat))


def _place(session: Any, recruit: Recruit) -> Response:
    refusal = hub.ask(
        hosted_session(session),
        lambda ours, _: CLOSED if ours.closed else not ours.machines[DOOR].admits_more() and FULL,
    )
    if refusal or not (place := take_place(session, recruit.id)):
        return notice(*(refusal or FULL))
    if recruit.route == "prolific":
        note_prolific(store, place.code, recruit)
    return _send_to(place)


def _belongs(session: Any, study: str) -> bool:
    personal = not (session.is_demo or setting(session, "labels_are_seats"))
    return personal and session.config["name"] == study


def _person(place: Any) -> Person:
    return hosted_session(place.session).session.people.get(place.code) or Person(place.code)


def _another_posting(before: Recruit, now: Recruit) -> bool:
    return before.prolific_study not in ("", now.prolific_study) and bool(now.prolific_study)


def _send_to(place: Any) -> Response:
    return RedirectResponse(start_link(place), status_code=302)


def _again_soon(page: Response) -> Response:
    page.headers["Refresh"] = "5"
    return page
