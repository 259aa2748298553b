"""Nobody takes part in a study twice under one ID, whichever session they come to."""

from contextlib import suppress
from typing import Any

from starlette.responses import Response

from coordlab.engine.commands import MoveOn
from coordlab.server.configs import is_preview, setting
from coordlab.server.hub import Broken, Unavailable
from coordlab.server.links import Reach
from coordlab.server.markup import BUSY, notice
from coordlab.server.otree_internals.arrivals import labelled, send_to
from coordlab.server.recruiting.batches import places_paid
from coordlab.server.recruiting.blocklist import is_blocked
from coordlab.server.recruiting.returning import CODE_WITHHELD, opens, send_back
from coordlab.server.runtime import hub, store
from coordlab.server.sessions import person_at, tell

RETURN = "If you came from a recruitment site, please return the study there."
REPEAT = (
    "You have already taken part",
    "Our records show that you have already taken part in this study, and each person can take "
    f"part only once. {RETURN} Thank you for your interest.",
    403,
)
BLOCKED = (
    "This study is not open to you",
    f"This is usually because you have taken part in a similar one. We are sorry. {RETURN}",
    403,
)


def turn_away(otree_session: Any, label: str | None, reach: Reach) -> Response | None:
    """The page for an ID that is blocked, or got past the instructions in another session."""
    if not label or not is_personal(otree_session):
        return None
    places = labelled(label)
    try:
        for earlier in (place for place in places if _counts_against(otree_session, place.session)):
            with suppress(Broken):
                if not (person := person_at(earlier)).has_taken_part:
                    continue
                if person.stage != "done" and _same_reward(otree_session, earlier.session):
                    return send_back(earlier, reach)
                return already_took_part(earlier, reach)
        if _took_part_in_deleted(otree_session, label, {place.code for place in places}):
            return notice(*REPEAT)
    except Unavailable:
        return notice(*BUSY)
    return notice(*BLOCKED) if is_blocked(store, label) else None


def give_up_others(place: Any) -> None:
    """They are about to play here, so no consent given elsewhere may earn them a second fee."""
    if place.label and is_personal(place.session):
        for other in labelled(place.label):
            with suppress(Broken):
                if _counts_against(place.session, other.session) and person_at(other).consented:
                    tell(other, MoveOn())


def already_took_part(earlier: Any, reach: Reach) -> Response:
    """They may still be owed their debrief, but its code must not be entered in this study."""
    if person_at(earlier).stage == "done" or not opens(reach, earlier):
        return notice(*REPEAT)
    earlier.vars[CODE_WITHHELD] = True
    return notice(*REPEAT, onward=send_to(earlier).headers["location"])


def is_personal(otree_session: Any) -> bool:
    """Is each of its labels a person, who takes part in earnest?"""
    return not (
        otree_session.is_demo
        or is_preview(otree_session)
        or setting(otree_session, "demo")
        or setting(otree_session, "labels_are_seats")
    )


def _counts_against(otree_session: Any, other: Any) -> bool:
    alike = _is_alike(otree_session, other.config["name"], other.config["app_sequence"][1])
    return alike and other.code != otree_session.code and is_personal(other)


def _is_alike(otree_session: Any, study: str, game: str) -> bool:
    if setting(otree_session, "once_per") == "study":
        return bool(study == otree_session.config["name"])
    return bool(game == otree_session.config["app_sequence"][1])


def _same_reward(one: Any, other: Any) -> bool:
    same_code = setting(one, "code_finished") == setting(other, "code_finished")
    return bool(same_code and one.config["name"] == other.config["name"])


def _took_part_in_deleted(otree_session: Any, label: str, kept: set[str]) -> bool:
    """Deleting a session takes its labels, but all of its people are in a batch by then."""
    for session, code in places_paid(store, label):
        with suppress(Broken):
            if code not in kept and (live := hub.host(session)):
                ours, person = live.session, live.session.people.get(code)
                alike = _is_alike(otree_session, ours.opened.study, ours.opened.game)
                if (
                    alike
                    and person
                    and person.has_taken_part
                    and not ours.settings.labels_are_seats
                ):
                    return True
    return False
