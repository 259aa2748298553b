"""When a study's confederates turn, and to what. The crowd is everyone but them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.learners.mind import NO_NAME
from models.simulation.name_game.setups import Design

FROM_THE_START = -1
TOTALS = np.dtype([("rounds", np.int64), ("challenger", np.int64), ("turned_at", np.float64)])


class Crowd(NamedTuple):
    trigger_round: int
    consensus_share: float
    wanted: int  # the name that confederates are to turn to, or NO_NAME for the least used
    closed_list: bool  # or else the least used is a new one
    last_name: NDArray[np.int64]  # by member
    holders: NDArray[np.int64]  # by name, and last of all those with no name yet
    uses: NDArray[np.int64]  # by name
    totals: NDArray[Any]  # one record


def new_crowd(design: Design) -> Crowd:
    waits = design.confederates and design.trigger_round is not None
    return Crowd(
        (design.trigger_round or 0) if waits else FROM_THE_START,
        design.consensus_share,
        NO_NAME if design.challenger is None else min(design.challenger - 1, design.names),
        design.closed_list,
        np.zeros(design.players - design.confederates, np.int64),
        np.zeros(design.names + 2, np.int64),
        np.zeros(design.names + 2, np.int64),
        np.zeros(1, TOTALS),
    )


def reset(crowd: Crowd, new_name: int) -> None:
    crowd.last_name[:] = NO_NAME
    crowd.holders[:] = 0
    crowd.uses[:] = 0
    totals = crowd.totals[0]
    totals.rounds, totals.challenger = 0, new_name
    totals.turned_at = 0.0 if crowd.trigger_round == FROM_THE_START else math.inf


def committed_name(crowd: Crowd, player: int, time: float) -> int:
    turned = player >= len(crowd.last_name) and time >= crowd.totals[0].turned_at
    return crowd.totals[0].challenger if turned else NO_NAME


def notice(crowd: Crowd, player: int, said: int) -> None:
    crowd.uses[said] += 1
    if player < len(crowd.last_name):
        crowd.totals[0].rounds += 1
        crowd.holders[crowd.last_name[player]] -= 1
        crowd.holders[said] += 1
        crowd.last_name[player] = said


def consider(crowd: Crowd, just_said: tuple[int, int], now: float, dice: Any) -> None:
    """Turn at consensus, or at the set round if that comes first."""
    totals, size = crowd.totals[0], len(crowd.last_name)
    share = max(crowd.holders[just_said[0]], crowd.holders[just_said[1]]) / size
    due = share >= crowd.consensus_share or totals.rounds / size >= crowd.trigger_round
    if not due or totals.turned_at < math.inf:
        return
    names, incumbent, least = len(crowd.uses) - 2, 0, math.inf
    for name in range(names):
        incumbent = name if crowd.holders[name] > crowd.holders[incumbent] else incumbent
    for name in range(names):
        use = crowd.uses[name] + dice.uniform()
        if crowd.closed_list and name != incumbent and use < least:
            totals.challenger, least = name, use
    if crowd.wanted != NO_NAME and crowd.wanted != incumbent:
        totals.challenger = crowd.wanted
    totals.turned_at = now
