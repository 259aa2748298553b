"""How a visitor gets a place in a session."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import otree.session
import otree.views.participant
import sqlalchemy
from otree.models import Participant, Session
from starlette.responses import RedirectResponse, Response

PLAIN_LABEL = sqlalchemy.func.lower(sqlalchemy.func.trim(Participant.label))
sqlalchemy.Index("participant_by_label", PLAIN_LABEL)  # made with oTree's table


def start_demo(study: str) -> RedirectResponse:
    """Create a session for one person, and send them into it."""
    session: Session = otree.session.create_session(study, num_participants=1, is_demo=True)
    return RedirectResponse(start_link(session.get_participants()[0]), status_code=302)


def start_link(participant: Participant) -> str:
    return str(participant._start_url())


def labelled(label: str) -> list[Participant]:
    """Everyone in any session with this label, however it was typed."""
    return list(Participant.objects_filter(sqlalchemy.func.lower(label.strip()) == PLAIN_LABEL))


def labels_of(session: Session) -> dict[str, str]:
    pairs = session.pp_set.with_entities(Participant.code, Participant.label)
    return {code: label for code, label in pairs if label}


def newest_session(study: str) -> Session | None:
    """The study's last session that is neither a demo nor archived."""
    sessions = Session.objects_filter(is_demo=False, archived=False).order_by(Session.id.desc())
    return next((session for session in sessions if session.config["name"] == study), None)


def take_place(session: Session, label: str) -> Participant | None:
    """The next free place, if there is one. Call it under oTree's lock."""
    views = otree.views.participant
    return views.mark_visited_and_record_label(views.get_participant_by_label(session, None), label)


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
