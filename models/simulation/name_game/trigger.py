"""When a study's confederates turn, and to what. It watches everyone but them."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.learners.mind import NO_NAME
from models.simulation.name_game.setups import Setup

FROM_THE_START = -1
TOTALS = np.dtype([("rounds", np.int64), ("challenger", np.int64), ("turned_at", np.float64)])


class Trigger(NamedTuple):
    trigger_round: int
    consensus_share: float
    wanted: int  # the name that confederates are to turn to, or NO_NAME for the least used
    closed_list: bool  # or else the least used is a new one
    last_name: NDArray[np.int64]  # by watched player
    holders: NDArray[np.int64]  # by name, and last of all those with no name yet
    uses: NDArray[np.int64]  # by name
    totals: NDArray[Any]  # one record


def new_trigger(setup: Setup) -> Trigger:
    waits = setup.confederates and setup.trigger_round is not None
    return Trigger(
        (setup.trigger_round or 0) if waits else FROM_THE_START,
        setup.consensus_share,
        NO_NAME if setup.challenger is None else min(setup.challenger - 1, setup.names),
        setup.closed_list,
        np.zeros(setup.players - setup.confederates, np.int64),
        np.zeros(setup.names + 2, np.int64),
        np.zeros(setup.names + 2, np.int64),
        np.zeros(1, TOTALS),
    )


def reset(trigger: Trigger, new_name: int) -> None:
    trigger.last_name[:] = NO_NAME
    trigger.holders[:] = 0
    trigger.uses[:] = 0
    totals = trigger.totals[0]
    totals.rounds, totals.challenger = 0, new_name
    totals.turned_at = 0.0 if trigger.trigger_round == FROM_THE_START else math.inf


def committed_name(trigger: Trigger, player: int, time: float) -> int:
    turned = player >= len(trigger.last_name) and time >= trigger.totals[0].turned_at
    return trigger.totals[0].challenger if turned else NO_NAME


def notice(trigger: Trigger, player: int, said: int) -> None:
    trigger.uses[said] += 1
    if player < len(trigger.last_name):
        trigger.totals[0].rounds += 1
        trigger.holders[trigger.last_name[player]] -= 1
        trigger.holders[said] += 1
        trigger.last_name[player] = said


def consider(trigger: Trigger, just_said: tuple[int, int], now: float, dice: Any) -> None:
    """Turn at consensus, or at the set round if that comes first."""
    totals, size = trigger.totals[0], len(trigger.last_name)
    share = max(trigger.holders[just_said[0]], trigger.holders[just_said[1]]) / size
    due = share >= trigger.consensus_share or totals.rounds / size >= trigger.trigger_round
    if not due or totals.turned_at < math.inf:
        return
    names, incumbent, least = len(trigger.uses) - 2, 0, math.inf
    for name in range(names):
        incumbent = name if trigger.holders[name] > trigger.holders[incumbent] else incumbent
    for name in range(names):
        use = trigger.uses[name] + dice.uniform()
        if trigger.closed_list and name != incumbent and use < least:
            totals.challenger, least = name, use
    if trigger.wanted != NO_NAME and trigger.wanted != incumbent:
        totals.challenger = trigger.wanted
    totals.turned_at = now
