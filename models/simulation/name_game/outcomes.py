"""What is recorded of each run. Every measure is of the learners, and leaves confederates out."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.simulation.name_game.setups import Setup

NEVER = 0
LATE = 5  # the last rounds, over which the leading share is averaged


class Runs(NamedTuple):
    """A row for each run. Curves have a column for each round, or none if not asked for."""

    converged_round: NDArray[np.int32]  # counted from 1; NEVER, which is 0, if it did not
    adoption: NDArray[np.float64]  # the share saying the confederates' name in the last round
    coordination_curve: NDArray[np.float32]  # of those with a partner, the share who matched
    leading_curve: NDArray[np.float32]  # the share saying that round's commonest name
    adoption_curve: NDArray[np.float32]
    leading_share: NDArray[np.float64]  # the last five of `leading_curve`; NaN if not asked for


class Goal(NamedTuple):
    rounds: int
    quorum: int  # how many must say one name for a run to have converged
    new_name: int  # the confederates'
    tipping: bool  # only the new name counts, and play goes on after convergence
    curves: bool
    late: int  # how many rounds count for the leading share; 0 if it is not wanted


def new_runs(runs: int, goal: Goal) -> Runs:
    shape = (runs, goal.rounds if goal.curves else 0)
    curves = (np.zeros(shape, np.float32) for _ in range(3))
    leading = np.full(runs, 0.0 if goal.late else np.nan)
    return Runs._make([np.zeros(runs, np.int32), np.zeros(runs), *curves, leading])


def new_goal(setup: Setup, curves: bool, leading_share: bool = False) -> Goal:
    return Goal(
        setup.rounds,
        max(setup.learners - setup.dissenters, setup.learners // 2 + 1),
        setup.names,
        setup.start == "established" or setup.confederates > 0,
        curves,
        min(LATE, setup.rounds) if curves or leading_share else 0,
    )


def record(runs: Runs, run: int, goal: Goal, round_: int, said: NDArray[Any]) -> int:
    """Note what the learners said in a round, counted from 0. Returns how many adopted."""
    adopters = _count(said, goal.new_name) if goal.tipping else 0
    if runs.converged_round[run] == NEVER:
        most = adopters if goal.tipping else _most(said, len(said) - goal.quorum + 1)
        if most >= goal.quorum:
            runs.converged_round[run] = round_ + 1
    runs.adoption[run] = adopters / len(said)
    if round_ >= goal.rounds - goal.late:
        runs.leading_share[run] += _most(said, len(said)) / len(said) / goal.late
    return adopters


def record_curves(
    runs: Runs, run: int, round_: int, said: NDArray[Any], heard: NDArray[Any]
) -> None:
    matched = paired = 0
    for learner in range(len(said)):
        matched += said[learner] == heard[learner]
        paired += heard[learner] >= 0
    runs.coordination_curve[run, round_] = matched / paired if paired else np.nan
    runs.leading_curve[run, round_] = _most(said, len(said)) / len(said)
    runs.adoption_curve[run, round_] = runs.adoption[run]


def _most(said: NDArray[Any], among: int) -> int:
    """The largest count of any name that one of the first few said."""
    most = 0
    for learner in range(among):
        if 2 * most < len(said):
            most = max(most, _count(said, said[learner]))
    return most


def _count(said: NDArray[Any], name: int) -> int:
    count = 0
    for learner in range(len(said)):
        count += said[learner] == name
    return count
