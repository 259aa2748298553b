"""The admin's Report tab: who is where, and the button that starts a lobby by hand."""

from collections import Counter
from typing import Any, get_args

from models.games.lobby.machine import Lobby
from models.games.lobby.messages import StartNow
from models.games.person import DOOR, Stage
from models.games.session import Session, Step
from study.markup import escaped
from study.runtime import hub
from study.sessions import hosted_session


def vars_for_admin_report(subsession: Any) -> Any:
    def look(session: Session, step: Step) -> dict[str, Any]:
        stages = Counter(person.stage for person in session.people.values())
        door = session.machines[DOOR]
        return {
            "stages": [(stage, stages[stage]) for stage in get_args(Stage)],
            "has_lobby": isinstance(door, Lobby),
            "here": door.room.here if isinstance(door, Lobby) else 0,
        }

    return escaped(hub.ask(hosted_session(subsession.session), look))


def start_now(otree_session: Any) -> str:
    """Returns what to tell the experimenter."""

    def start(session: Session, step: Step) -> str:
        session.direct(StartNow(), step)
        return "Everyone in the lobby is being called." if step.refusal is None else step.refusal

    return hub.ask(hosted_session(otree_session), start)
