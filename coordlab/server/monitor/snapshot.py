"""Everything that the monitor shows at one moment."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, get_args

from coordlab.engine.lobby.machine import Lobby
from coordlab.engine.money import to_cents
from coordlab.engine.person import ADMISSION, Person, Stage
from coordlab.engine.session import Session
from coordlab.server.live_session import LiveSession

ROWS_SHOWN = 100
QUIET_SECONDS = {"playing": 90, "consent": 600, "instructions": 600}


def running(
    live: LiveSession, now: float, labels: Mapping[str, str], search: str
) -> dict[str, Any]:
    session, counts = live.session, live.watch.charts
    settings, people = session.settings, session.people.values()
    stages = Counter(person.stage for person in people)
    earned = {person.code: person.bonus + session.earning(person, now) for person in people}
    fees = sum(person.fee(settings) for person in people)
    pending = sum(stages[stage] for stage in ("instructions", "waiting", "playing"))
    quiet = {person.code: now - live.watch.last_heard.get(person.code, now) for person in people}
    trouble = {p.code: found for p in people if (found := _trouble(p, quiet[p.code], session))}
    matching = [p for p in people if search in f"{p.code} {labels.get(p.code, '')}".lower()]
    shown = sorted(matching, key=lambda p: (p.code not in trouble, p.outcome is not None))
    return {
        "source": session.opened.source,
        "deviation": settings.deviation,
        "paused": session.paused,
        "closed": session.closed,
        "places": session.opened.places,
        "arrived": len(people),
        "places_taken": session.places_taken,
        "stages": {stage: stages[stage] for stage in get_args(Stage)},
        "outcomes": Counter(person.outcome for person in people if person.outcome),
        "connected": len(live.outboxes),
        "stalled": len(trouble),
        "games": len(session.machines) - 1,
        "lobby": _lobby(session),
        "bot_share": counts.bot_moves / counts.moves if counts.moves else None,
        "owed": settings.money(
            fees + sum(earned.values()) + pending * to_cents(settings.participation_fee)
        ),
        "faults": [f"Group {game}: {error}" if game else error for game, error in session.faults]
        + live.watch.troubles,
        "matching": len(matching),
        "people": [
            {
                "code": person.code,
                "label": labels.get(person.code, ""),
                "stage": person.stage,
                "group": person.game or None,
                "outcome": person.outcome,
                "trouble": trouble.get(person.code),
                "quiet": round(quiet[person.code]),
                "earned": settings.money(earned[person.code]),
            }
            for person in shown[:ROWS_SHOWN]
        ],
    }


def _trouble(person: Person, quiet: float, session: Session) -> str | None:
    if person.in_play and not person.present:
        return "disconnected"
    silent = quiet > QUIET_SECONDS.get(person.stage, float("inf"))
    return "silent" if silent and not session.paused else None


def _lobby(session: Session) -> dict[str, int] | None:
    if not isinstance(lobby := session.machines[ADMISSION], Lobby):
        return None
    room = lobby.room
    return {
        "here": room.here,
        "ready": len(room.by_status["ready"]),
        "needed": room.next_network.people_seats,
    }
