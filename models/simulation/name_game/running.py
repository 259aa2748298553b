"""Plays a setup many times."""

from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.errors import InputError
from models.learners.rules import RULES
from models.simulation.batches import Advance, check_effort, run_batches
from models.simulation.compiler import compiled, direct
from models.simulation.compiler.native import DICE
from models.simulation.name_game import lockstep, timeline
from models.simulation.name_game.outcomes import Goal, Runs, new_goal, new_runs
from models.simulation.name_game.population import Population, behavior, new_population
from models.simulation.name_game.redrawing import drawer
from models.simulation.name_game.seating import Seating, new_seating, varies
from models.simulation.name_game.setups import MAX_MOVES, Setup

MOVES_PER_BATCH = 1_000_000  # some milliseconds' work
MAX_CURVE_POINTS = 100_000_000


def simulate_runs(
    setup: Setup | None = None,
    *,
    runs: int = 1000,
    seed: int = 0,
    jobs: int | None = None,
    curves: bool = False,
    leading_share: bool = False,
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
    Runs stop once they converge, unless `curves` or `leading_share` needs the later rounds.
    `advance` is told how many more runs are done.
    """
    setup = Setup.checked({**dict(setup or ()), **settings})
    check_effort(runs, jobs)
    if curves and runs * setup.rounds > MAX_CURVE_POINTS:
        raise InputError(f"with curves, runs times rounds must be at most {MAX_CURVE_POINTS:,}")
    goal, example = new_goal(setup, curves, leading_share), new_seating(setup, Random(0))

    def workspace() -> list[timeline.Timeline]:
        return [timeline.workspace(setup)] if setup.timed else []

    play, population = _compile(setup, example, goal, *workspace())

    def play_batch(size: int, seed: int) -> Runs:
        own, space = population._replace(minds=population.minds.copy()), workspace()
        dice, found = _dice(size, seed), new_runs(size, goal)
        if not varies(setup):
            play(own, deepcopy(example), goal, dice, found, *space)
            return found
        draw = drawer(setup, seed)
        for run in range(size):
            play(own, draw(), goal, dice[run : run + 1], _row(found, run), *space)
        return found

    size = max(1, MOVES_PER_BATCH // (setup.players * setup.rounds))
    batches = run_batches(play_batch, runs, size=size, seed=seed, jobs=jobs, advance=advance)
    try:
        return Runs._make(map(np.concatenate, zip(*batches, strict=True)))
    except (IndexError, ZeroDivisionError) as error:
        raise InputError(f"the rule {setup.model} failed: {error}") from error


def simulate_histories(
    setup: Setup, runs: int, seed: int
) -> tuple[Runs, NDArray[Any], NDArray[Any]]:
    """Play on the clock, and keep what each person said and heard, to be analysed like real data.

    Names are by run, person and own round. In a round not played, NO_NAME is heard. Frozen plans
    hold what this gives for a seed, so its networks are those of `models.networks`, not `drawer`.
    """
    if runs * setup.learners * setup.rounds > MAX_MOVES:
        raise InputError(f"runs times people times rounds is over {MAX_MOVES:,}; lower --runs")
    goal, line, rng = new_goal(setup, curves=True), timeline.workspace(setup), Random(seed)
    seating, dice, found = new_seating(setup, rng), _dice(runs, seed), new_runs(runs, goal)
    play, population = _compile(setup, seating, goal, line)
    said, heard = np.zeros((2, runs, setup.learners, setup.rounds), line.said.dtype)
    for run in range(runs):
        seating = new_seating(setup, rng) if varies(setup) else seating
        play(population, seating, goal, dice[run : run + 1], _row(found, run), line)
        said[run], heard[run] = line.said.T, line.heard.T
    return found, said, heard


def _compile(
    setup: Setup, seating: Seating, goal: Goal, *space: timeline.Timeline
) -> tuple[Callable[..., None], Population]:
    """The game and its players. Given space for a timeline, it is played on the clock."""
    population, rules = new_population(setup)
    say, hear = behavior(rules)
    minds = population.minds
    can_settle = all(rule in RULES.values() and not rule.stock for rule in rules)
    can_settle &= not (minds["lapse"].any() or minds["habit"].any())
    unusual = (
        "threshold_noise",
        "habit",
        "lapse",
        "random_pick",
        "runner_up",
        "bag",
        "random_ties",
    )
    plain = bool(minds["penalize"].all()) and not any(minds[name].any() for name in unusual)
    kernel = timeline.kernel(say, hear) if space else lockstep.kernel(say, hear, can_settle, plain)
    example = population, seating, goal, np.zeros(1, DICE), new_runs(1, goal), *space
    return direct(compiled(kernel, *example)), population


def _dice(runs: int, seed: int) -> NDArray[Any]:
    return np.random.PCG64(seed).random_raw(runs).view(DICE)


def _row(found: Runs, run: int) -> Runs:
    return Runs._make(array[run : run + 1] for array in found)
