"""A new random network for each run, drawn in place.

`models.networks` takes many times longer to draw one than a run takes to play. So tests hold this
compiled copy of its two sparse kinds against it.
"""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.simulation.compiler import compiled, direct
from models.simulation.compiler.native import DICE
from models.simulation.name_game.seating import Seating, new_seating, shuffle
from models.simulation.name_game.setups import Setup

Numbers = NDArray[Any]
PATIENCE = 20  # shuffles that join nobody, after which the ends left over are taken to be stuck


def drawer(setup: Setup, seed: int) -> Callable[[], Seating]:
    """Each call gives a connected network, which lasts until the next call."""
    rng, seats, degree = Random(seed), setup.players, setup.degree
    if 2 * degree >= seats or (setup.network, degree) == ("random", 2):
        return lambda: new_seating(setup, rng)
    seating = new_seating(setup, rng)
    dice = np.array([rng.getrandbits(64)], np.uint64).view(DICE)
    room = np.zeros(seats * degree, np.int64), np.zeros(seats, np.int64)
    shape = setup.network == "random", degree, setup.rewiring
    arguments = seating.starts, seating.neighbors, *room, *shape, dice
    redraw = direct(compiled(_redraw, *arguments))

    def draw() -> Seating:
        redraw(*arguments)
        return seating

    return draw


def _redraw(
    starts: Numbers,
    neighbors: Numbers,
    ends: Numbers,
    counts: Numbers,
    regular: bool,
    degree: int,
    rewiring: float,
    dice: NDArray[Any],
) -> None:
    while True:
        if not regular:
            _rewire_ring(ends, counts, degree // 2, rewiring, dice[0])
            _list_neighbors(starts, neighbors, ends, counts, degree // 2)
        elif not _join_ends(neighbors, ends, counts, degree, dice[0]):
            continue
        if _is_connected(starts, neighbors, ends, counts):
            return


def _join_ends(neighbors: Numbers, ends: Numbers, counts: Numbers, degree: int, dice: Any) -> bool:
    """Steger and Wormald's: pair loose ends at random, and try again with those that clash."""
    counts[:] = 0
    for place in range(len(ends)):
        ends[place] = place // degree
    loose, failures = len(ends), 0
    while loose and failures < PATIENCE:
        shuffle(ends[:loose], dice)
        clashing = 0
        for place in range(0, loose, 2):
            a, b = ends[place], ends[place + 1]
            if a == b or _holds(neighbors, a * degree, counts[a], b):
                ends[clashing], ends[clashing + 1] = a, b
                clashing += 2
                continue
            neighbors[a * degree + counts[a]], neighbors[b * degree + counts[b]] = b, a
            counts[a] += 1
            counts[b] += 1
        failures += clashing == loose
        loose = clashing
    return loose == 0


def _rewire_ring(ends: Numbers, counts: Numbers, half: int, rewiring: float, dice: Any) -> None:
    """Watts and Strogatz's. Each seat owns `half` edges, whose far ends may move."""
    seats = len(counts)
    counts[:] = 2 * half
    for place in range(seats * half):
        ends[place] = (place // half + place % half + 1) % seats
    for step in range(half):
        for a in range(seats):
            if dice.flip(rewiring) and counts[a] < seats - 1:
                b = a
                while b == a or _holds(ends, a * half, half, b) or _holds(ends, b * half, half, a):
                    b = dice.roll(seats)
                counts[ends[a * half + step]] -= 1
                counts[b] += 1
                ends[a * half + step] = b


def _list_neighbors(
    starts: Numbers, neighbors: Numbers, ends: Numbers, counts: Numbers, half: int
) -> None:
    for seat in range(len(counts)):
        starts[seat + 1] = starts[seat] + counts[seat]
    for place in range(len(counts) * half):
        for a, b in ((place // half, ends[place]), (ends[place], place // half)):
            counts[a] -= 1
            neighbors[starts[a] + counts[a]] = b


def _is_connected(starts: Numbers, neighbors: Numbers, found: Numbers, seen: Numbers) -> bool:
    seen[:] = 0
    found[0], seen[0] = 0, 1
    visited, reached = 0, 1
    while visited < reached:
        for place in range(starts[found[visited]], starts[found[visited] + 1]):
            if not seen[neighbors[place]]:
                found[reached], seen[neighbors[place]] = neighbors[place], 1
                reached += 1
        visited += 1
    return reached == len(seen)


def _holds(items: Numbers, start: int, length: int, wanted: int) -> bool:
    held = False
    for place in range(start, start + length):
        held |= items[place] == wanted
    return held
