"""Which of a study's sessions a newcomer goes to."""

from typing import Any

from coordlab.server.configs import PREVIEW_OF, RESOLVED, are_alike, is_preview
from coordlab.server.hub import Broken
from coordlab.server.otree_internals.admin import copy_session
from coordlab.server.otree_internals.arrivals import sessions_of
from coordlab.server.runtime import hub
from coordlab.server.sessions import live_session

SHUT = "coordlab_shut"  # among a session's vars, so that its log need not be read again
PREVIEW_PLACES = 50


def newest_session(study: str) -> Any:
    return next((one for one in reversed(sessions_of(study)) if not is_preview(one)), None)


def open_session_like(model: Any) -> Any:
    """The oldest with room, so that one lobby fills at a time. None if there is none."""
    hopeless = []
    for session in sessions_of(model.config["name"]):
        if not are_alike(session, model) or session.vars.get(SHUT):
            continue
        try:
            live = live_session(session)
        except Broken:
            continue
        if not has_room(session):
            session.vars[SHUT] = True
        elif hub.ask(live, lambda ours, step: ours.can_start_a_game(step.now)):
            return session
        else:
            hopeless.append(session)
    return next(iter(hopeless), None)


def has_room(session: Any) -> bool:
    return hub.ask(live_session(session), lambda ours, _: ours.admits_more())


def previews_of(session: Any) -> Any:
    """Previews play apart, in a pilot with the same settings, where they take nobody's seat."""
    for other in sessions_of(session.config["name"]):
        if other.config.get(PREVIEW_OF) == session.code:
            return other
    pilot = {"pilot": True}
    changes = pilot | {RESOLVED: session.config[RESOLVED] | pilot, PREVIEW_OF: session.code}
    places = PREVIEW_PLACES + live_session(session).session.settings.full_group()
    return copy_session(session, places, f"Previews of {session.code}", changes)
