"""Who sits where in the network, and room for what passes between them."""

from itertools import accumulate, chain
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.networks import draw_network, neighbor_lists
from models.simulation.compiler.native import NAME
from models.simulation.name_game.setups import Setup


class Seating(NamedTuple):
    """Seat s neighbours `neighbors[starts[s]:starts[s + 1]]`. A complete network lists none."""

    starts: NDArray[np.int64]
    neighbors: NDArray[np.uint32]
    player_in: NDArray[np.uint32]  # by seat
    order: NDArray[np.uint32]  # of seats
    waited: NDArray[np.int32]  # by player, as are the rest
    said: NDArray[Any]
    heard: NDArray[Any]


def varies(setup: Setup) -> bool:
    """Does each run need a network of its own?"""
    return setup.network in ("random", "small_world")


def new_seating(setup: Setup, rng: Random) -> Seating:
    edges = [[a - 1, b - 1] for a, b in setup.edges]
    if setup.network not in ("complete", "custom"):
        edges = draw_network(setup.network, setup.players, rng, setup.degree, setup.rewiring)
    neighbors = neighbor_lists(setup.players, edges)
    kinds = (np.uint32, np.uint32, np.int32, NAME, NAME)
    room: list[Any] = [np.zeros(setup.players, kind) for kind in kinds]
    return Seating(
        np.fromiter(accumulate(map(len, neighbors), initial=0), np.int64),
        np.fromiter(chain(*neighbors), np.uint32),
        *room,
    )


def take_seats(seating: Seating, dice: Any) -> None:
    for seat in range(len(seating.order)):
        seating.order[seat] = seating.player_in[seat] = seat
    seating.waited[:] = 0
    if len(seating.neighbors):
        shuffle(seating.player_in, dice)


def shuffle(items: NDArray[Any], dice: Any) -> None:
    for place in range(1, len(items)):
        other = dice.roll(place + 1)
        items[place], items[other] = items[other], items[place]
