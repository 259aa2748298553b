"""Who meets whom next. Each pair is recorded before the next is chosen.

A closed tab is passed over, except by someone who has no other neighbour present. That round
then runs to its limit at most, and gives the absent player a chance to come back.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random

from .state import State

Pairs = Iterator[tuple[int, int]]
CHOICES = 64  # free neighbours to draw from, which bounds the work in a large network


def free_running(state: State, seekers: list[int], rng: Random) -> Pairs:
    """Two partners come free together, and pairing them again would undo the mixing.

    So each takes anyone else, and the last partner only after a wait.
    """
    seats = state.seats
    for number in rng.sample(seekers, len(seekers)):
        if number not in state.free or not seats[number].present:
            continue
        near = list(islice(_available(state, number), CHOICES))
        fresh = [
            other
            for other in near
            if seats[number].last_partner != other and seats[other].last_partner != number
        ]
        no_one_else = not fresh and len(list(islice(state.neighbors_of(number), 2))) == 1
        willing = [o for o in near if no_one_else or seats[number].impatient or seats[o].impatient]
        if choices := fresh or willing:
            yield number, rng.choice(choices)


def lockstep(state: State, seekers: list[int], rng: Random) -> Pairs:
    """A random maximal matching once all are free. Whoever has sat out most chooses first."""
    if state.pairs or state.resting:
        return
    order = rng.sample(list(state.free), len(state.free))
    for number in sorted(order, key=lambda number: state.seats[number].rounds):
        seeking = number in state.free and state.seats[number].present
        if seeking and (choices := list(_available(state, number))):
            yield number, rng.choice(choices)


def _available(state: State, number: int) -> Iterable[int]:
    seats = state.seats
    near = state.free if state.neighbors is None else state.neighbors[number]
    stranded = not any(seats[other].present for other in state.neighbors_of(number))
    return (o for o in near if o != number and o in state.free and (seats[o].present or stranded))


SCHEDULES: dict[str, Callable[[State, list[int], Random], Pairs]] = {
    "free": free_running,
    "lockstep": lockstep,
}
