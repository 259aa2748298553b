"""Whose turn comes next: one time for each player, under a knock-out tournament of the earliest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Agenda(NamedTuple):
    due: NDArray[np.float64]  # by player
    winners: NDArray[np.int64]  # match m is between the winners of 2m and 2m + 1; then the players


def new_agenda(players: int) -> Agenda:
    return Agenda(np.zeros(players), np.tile(np.arange(players), 2))


def set_due(agenda: Agenda, player: int, time: float) -> None:
    agenda.due[player] = time
    match = (len(agenda.due) + player) >> 1
    while match:
        a, b = agenda.winners[2 * match], agenda.winners[2 * match + 1]
        agenda.winners[match] = a if agenda.due[a] <= agenda.due[b] else b
        match >>= 1


def earliest(agenda: Agenda) -> int:
    player: int = agenda.winners[1]
    return player
