"""What bots and confederates do."""

from random import Random

from .messages import Named, Triggered
from .state import State

ENOUGH_TIMES = 5


def answer_delay(state: State, rng: Random) -> float:
    settings = state.settings
    if settings.bots_keep_pace and len(state.answer_times) >= ENOUGH_TIMES:
        delay = rng.choice(state.answer_times) * rng.uniform(0.9, 1.1)
    else:
        delay = settings.bot_seconds * rng.uniform(0.5, 1.5)
    return min(max(delay, 0.001), 0.95 * settings.round_seconds)


def answer(state: State, number: int, rng: Random) -> Named:
    seat = state.seats[number]
    if seat.role == "confederate" and state.trigger:
        return Named(number, state.trigger.challenger, committed=True)
    assert seat.memory
    return Named(number, state.settings.next_name(seat.memory.learner(state.settings), rng))


def trigger(state: State, just_said: str | None, rng: Random) -> Triggered | None:
    """The confederates turn at consensus, or at the set round if that comes first."""
    settings = state.settings
    if state.trigger or not (settings.confederate_seats and state.crowd):
        return None
    mean_round = state.crowd_rounds / state.crowd
    share = state.crowd_names[just_said] / state.crowd if just_said else 0
    consensus = share >= settings.consensus_share
    if not consensus and mean_round < settings.trigger_round:
        return None
    incumbent = next((name for name, n in state.crowd_names.most_common() if name and n), None)
    challenger = settings.confederate_name
    if challenger in ("", incumbent):
        others = [name for name in settings.stock_names() if name != incumbent]
        challenger = min(others, key=lambda name: (state.said[name], rng.random()))
    return Triggered("consensus" if consensus else "round", mean_round, incumbent, challenger)
