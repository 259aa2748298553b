"""Plays a study, and keeps what each person said and heard, to be analysed like real data."""

from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.errors import InputError
from models.simulation.compiler import compiled
from models.simulation.compiler.native import DICE
from models.simulation.name_game import timeline
from models.simulation.name_game.outcomes import Runs, new_goal, new_runs
from models.simulation.name_game.population import behavior, new_population, rules_of
from models.simulation.name_game.seating import new_seating, varies
from models.simulation.name_game.setups import Setup

MAX_MOVES = 20_000_000


def simulate_histories(
    setup: Setup, runs: int, seed: int
) -> tuple[Runs, NDArray[Any], NDArray[Any]]:
    """Names are by run, person and own round. In a round not played, NO_NAME is heard."""
    if runs * setup.learners * setup.rounds > MAX_MOVES:
        raise InputError(f"runs times people times rounds is over {MAX_MOVES:,}; lower --runs")
    rules, goal, rng = rules_of(setup), new_goal(setup, curves=True), Random(seed)
    population, seating = new_population(setup, rules), new_seating(setup, rng)
    found, line = new_runs(runs, goal), timeline.workspace(setup)
    dice = np.random.PCG64(seed).random_raw(runs).view(DICE)
    kernel = timeline.kernel(*behavior(rules))
    play = compiled(kernel, population, seating, goal, dice, found, line)
    said, heard = np.zeros((2, runs, setup.learners, setup.rounds), line.said.dtype)
    for run in range(runs):
        seating = new_seating(setup, rng) if varies(setup) else seating
        part = Runs._make(array[run : run + 1] for array in found)
        play(population, seating, goal, dice[run : run + 1], part, line)
        said[run], heard[run] = line.said.T, line.heard.T
    return found, said, heard
