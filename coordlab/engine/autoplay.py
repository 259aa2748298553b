"""Scripted players on a fake clock: a whole session with no server and no waiting."""

from collections.abc import Iterator
from random import Random

from coordlab.engine.commands import Connect
from coordlab.engine.machine import Command, Think
from coordlab.engine.session import Session
from coordlab.engine.timers import Timers

Turn = tuple[float, str, Command | None]  # no command means that only the clock moves


def autoplay(
    session: Session,
    rng: Random,
    model: str | None = None,
    think: Think = lambda: 1.0,
    start: float = 0.0,
) -> Iterator[Turn]:
    """Yield each turn for the caller to run on the session, until nobody is left in play."""
    game, now = session.game, start
    players = {
        code: game.new_player(session.settings, model, rng)
        for code, person in session.people.items()
        if person.in_play
    }
    yield from ((now, code, Connect()) for code in players)
    planned = Timers[str]()
    while players := {c: player for c, player in players.items() if session.people[c].in_play}:
        for code, player in players.items():
            if planned.get(code) is None:
                wait = player.notice(session.view(code, now), think)
                planned.set(code, None if wait is None else now + wait)
        due = [
            at for timers in (planned, session.timers) if (at := timers.next_deadline()) is not None
        ]
        if not due:
            raise RuntimeError("the session has stalled")
        now = min(due)
        if (actor := planned.first_due(now)) is None:
            yield now, "", None
            continue
        planned.set(actor, None)
        if actor in players and (command := players[actor].act(session.view(actor, now))):
            yield now, actor, command
