"""All that a player may see.

- The clue is in the view only during its phase, and only until a browser says that it has shown it.
- Neighbours' codes are there only once the player has submitted one.
- Nothing depends on the secret code until the game is scored. Every board has a code of its own.
- No view shows a seat, a role or a network, and none grows with the group.
"""

from bisect import bisect_right

from coordlab.engine import View, seconds_left

from .scores import count_right, score_parts
from .state import Place, Player, State

LEADERS = 5


def view_of(state: State, player: Player, now: float) -> View:
    settings = state.settings
    view: View = {
        "phase": state.phase,
        "round": state.game,
        "seconds_left": seconds_left(state.until, now),
        "total": player.total,
        "earned": settings.money(settings.cents_for(player.total)),
    }
    if state.phase == "briefing":
        return view
    if state.phase == "ranking":
        return view | _ranking(state.totals, player.total)
    assert player.place
    seat = state.seat(player.place)
    if state.phase == "clue":
        return view if seat.clue_seen else view | {"clue": seat.clue}
    view |= {"length": settings.code_length, "code": seat.code}
    return view | (
        _board(state, player, player.place)
        if state.phase == "play"
        else _score(state, player.place)
    )


def _board(state: State, player: Player, place: Place) -> View:
    seat = state.seat(place)
    return {
        "menu": "".join(color for color in player.menu if color in state.colors),
        "sent": seat.proposals,
        "team": [
            {"number": other.proposals, "code": other.code} if seat.code else None
            for other in state.team(place)
        ],
    }


def _score(state: State, place: Place) -> View:
    code, secret = state.seat(place).code, state.boards[place[0]].code
    return {
        "right": count_right(code, secret) if code else 0,
        "points": score_parts(state.settings, code, secret),
        "answer": secret if state.settings.reveal_code else None,
    }


def _ranking(totals: list[int], own: int) -> View:
    def rank(total: int) -> int:
        return len(totals) - bisect_right(totals, total) + 1

    leaders = [[rank(total), total] for total in totals[: -LEADERS - 1 : -1]]
    return {"rank": rank(own), "of": len(totals), "leaders": leaders}
