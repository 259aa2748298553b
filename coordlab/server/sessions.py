"""From oTree's sessions and players to ours. These calls block until the log has caught up."""

from typing import Any

from coordlab.engine.commands import Arrive
from coordlab.engine.events import Opened, Source
from coordlab.engine.machine import Command
from coordlab.engine.person import Person
from coordlab.engine.session import Session, Step
from coordlab.engine.settings import StudySettings
from coordlab.server.configs import MATERIALS, REGISTERED, RESOLVED, setting
from coordlab.server.live_session import LiveSession
from coordlab.server.runtime import REHEARSING, hub
from models.version import VERSION


def live_session(otree_session: Any) -> LiveSession:
    """A session's log begins when it is first needed, so a refused one leaves no trace."""
    live = hub.host(otree_session.code, lambda: _opened(otree_session))
    assert live
    return live


def visit(player: Any, command: Command | None = None) -> tuple[StudySettings, Person]:
    """Carry out the command, if any, and return where this person then stands."""
    code = player.participant.code

    def work(session: Session, step: Step) -> tuple[StudySettings, Person]:
        session.run(code, Arrive(), step)
        if command:
            session.run(code, command, step)
        return session.settings, session.standing(code, step.now)

    return hub.ask(live_session(player.session), work, code)


def tell(place: Any, command: Command) -> None:
    """Carry out a command about someone, which is no sign that they are there."""

    def work(session: Session, step: Step) -> None:
        if place.code not in session.people:
            session.run(place.code, Arrive(), step)
        session.run(place.code, command, step)

    hub.ask(live_session(place.session), work)


def person_at(place: Any) -> Person:
    return live_session(place.session).session.people.get(place.code) or Person(place.code)


def _opened(otree_session: Any) -> Opened:
    config = otree_session.config
    source: Source = "pilot" if setting(otree_session, "pilot") else "live"
    if otree_session.is_demo or setting(otree_session, "demo"):
        source = "demo"
    return Opened(
        study=config["name"],
        game=config["app_sequence"][1],
        settings=config[RESOLVED],
        places=otree_session.num_participants,
        source="rehearsal" if REHEARSING or config.get("use_browser_bots") else source,
        code_version=VERSION,
        **config[REGISTERED],
        **config.get(MATERIALS, {}),
    )
