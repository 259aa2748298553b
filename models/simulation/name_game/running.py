"""Plays a setup many times."""

from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import Any

import numpy as np

from models.errors import InputError
from models.learners.rules import RULES, Rule
from models.simulation.batches import Advance, check_effort, run_batches
from models.simulation.compiler import compiled, direct
from models.simulation.compiler.native import DICE
from models.simulation.name_game import lockstep, timeline
from models.simulation.name_game.outcomes import Runs, new_goal, new_runs
from models.simulation.name_game.population import behavior, new_population, rules_of
from models.simulation.name_game.redrawing import drawer
from models.simulation.name_game.seating import new_seating, varies
from models.simulation.name_game.setups import Setup

MOVES_PER_BATCH = 1_000_000  # some milliseconds' work
MAX_CURVE_POINTS = 100_000_000


def simulate_runs(
    setup: Setup | None = None,
    *,
    runs: int = 1000,
    seed: int = 0,
    jobs: int | None = None,
    curves: bool = False,
    advance: Advance | None = None,
    **settings: Any,
) -> Runs:
    """Play the name game `runs` times, and return arrays with a row for each run.

    Give a `Setup`, or its fields by name:

        found = simulate_runs(model="tp", players=24, names=10, runs=3000, curves=True)
        found.converged_round[found.converged_round > 0].mean()
        found.coordination_curve.mean(axis=0)
        simulate_runs(start="established", players=24, confederates=6).adoption.mean()

    `players` includes confederates. With none and a blank start, a run has converged in the first
    round in which all but `dissenters` learners say one name. Otherwise that name must be the
    confederates'. `Runs` describes each array. Neither `jobs` nor `curves` changes the results.
    `advance` is told how many more runs are done.
    """
    setup = Setup.checked({**dict(setup or ()), **settings})
    check_effort(runs, jobs)
    if curves and runs * setup.rounds > MAX_CURVE_POINTS:
        raise InputError(f"with curves, runs times rounds must be at most {MAX_CURVE_POINTS:,}")
    rules = rules_of(setup)
    goal, population = new_goal(setup, curves), new_population(setup, rules)
    example = new_seating(setup, Random(0))

    def workspace() -> list[timeline.Timeline]:
        return [timeline.workspace(setup)] if setup.timed else []

    play = _compile(
        setup, rules, population, example, goal, np.zeros(1, DICE), new_runs(1, goal), *workspace()
    )

    def play_batch(size: int, seed: int) -> Runs:
        own, space = population._replace(minds=population.minds.copy()), workspace()
        dice = np.random.PCG64(seed).random_raw(size).view(DICE)
        found = new_runs(size, goal)
        if not varies(setup):
            play(own, deepcopy(example), goal, dice, found, *space)
            return found
        draw = drawer(setup, seed)
        for run in (slice(first, first + 1) for first in range(size)):
            part = Runs._make(array[run] for array in found)
            play(own, draw(), goal, dice[run], part, *space)
        return found

    size = max(1, MOVES_PER_BATCH // (setup.players * setup.rounds))
    batches = run_batches(play_batch, runs, size=size, seed=seed, jobs=jobs, advance=advance)
    try:
        return Runs._make(map(np.concatenate, zip(*batches, strict=True)))
    except (IndexError, ZeroDivisionError) as error:
        raise InputError(f"the rule {setup.model} failed: {error}") from error


def _compile(setup: Setup, rules: tuple[Rule, ...], *example: Any) -> Callable[..., None]:
    say, hear = behavior(rules)
    built_in = set(rules) <= set(RULES.values())
    if setup.timed:
        return direct(compiled(timeline.kernel(say, hear), *example))
    noisy = setup.threshold_noise or setup.random_pick or setup.runner_up
    plain = (setup.update, setup.ties) == ("penalize", "recent") and not noisy
    return direct(compiled(lockstep.kernel(say, hear, built_in, plain), *example))
