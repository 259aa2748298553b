"""Everything that the monitor shows at one moment."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, get_args

from models.games.lobby.machine import Lobby
from models.games.person import DOOR, Person, Stage
from models.games.session import Session
from models.money import to_cents
from study.hosted import Hosted

ROWS_SHOWN = 100
QUIET_SECONDS = {"playing": 90, "consent": 600, "instructions": 600}


def running(hosted: Hosted, now: float, labels: Mapping[str, str], search: str) -> dict[str, Any]:
    session, tally = hosted.session, hosted.watch.tally
    settings, people = session.settings, session.people.values()
    stages = Counter(person.stage for person in people)
    earned = {person.code: person.bonus + session.earning(person, now) for person in people}
    fees = sum(person.fee(settings) for person in people)
    pending = sum(stages[stage] for stage in ("instructions", "waiting", "playing"))
    quiet = {person.code: now - hosted.watch.last_heard.get(person.code, now) for person in people}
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
        "connected": len(hosted.outboxes),
        "stalled": len(trouble),
        "games": len(session.machines) - 1,
        "lobby": _lobby(session),
        "bot_share": tally.bot_moves / tally.moves if tally and tally.moves else 0,
        "owed": settings.money(
            fees + sum(earned.values()) + pending * to_cents(settings.participation_fee)
        ),
        "faults": [f"Group {game}: {error}" if game else error for game, error in session.faults],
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
    if not isinstance(door := session.machines[DOOR], Lobby):
        return None
    room = door.room
    return {
        "here": room.here,
        "ready": len(room.by_status["ready"]),
        "needed": room.next_network.people_seats,
    }
