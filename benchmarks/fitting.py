"""Measures `fitted` and `coordlab fit`: coverage, speed, and whole networks left out of the fit.

python -m benchmarks.fitting [SAMPLES [PUBLISHED_DATA_FOLDER]]
"""

import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import coordlab
from benchmarks.simulation import CASES, baseline_seconds, seconds
from models.analysis.name_game import LAYOUTS
from models.analysis.name_game.predictions import Twins
from models.analysis.name_game.trials import Trials
from models.analysis.options import Options
from models.analysis.tables import find_tables
from models.learners.fit_files import FitFile, FittedRule
from models.simulation.name_game import Setup, simulate_runs
from models.simulation.name_game.running import simulate_histories

COLUMNS = {name: name for name in ("group", "player", "round", "name", "partner_name")}
PEOPLE: Any = {"retention": 0.7, "baseline": 0.3, "recency": 2, "repetition": 1.6, "novelty": 3}
HABITS: Any = {"habit": 0.4, "random_pick": 0.2, "lapse": 0.05}
TRUTHS = [("fitted", PEOPLE, 4), ("fitted", PEOPLE, 12), ("tp", HABITS, 8)]  # and how many networks


def fit_table(moves: pd.DataFrame, **options: Any) -> Any:
    return coordlab.fit(moves, columns=COLUMNS, **options)


def coverage(samples: int, scratch: Path) -> None:
    for rule, truth, networks in TRUTHS:
        file, covered = scratch / "truth.json", []
        FitFile(rules=[FittedRule(rule=rule, values=truth)]).write(file)
        setup = Setup.checked({"model": str(file), "rounds": 25, "pairing": "free", "names": 250})
        for seed in range(samples):
            _, said, heard = simulate_histories(setup, networks, seed)
            places = dict(zip(COLUMNS, np.indices(said.shape).reshape(3, -1) + 1, strict=False))
            moves = pd.DataFrame(places | {"name": said.ravel(), "partner_name": heard.ravel()})
            played = moves[moves["partner_name"] >= 0]
            found = fit_table(played, model=rule, free=list(truth), remember_first=rule == "tp")
            ends = found["parameters"].set_index("parameter")
            covered.append(pd.Series(truth).between(ends["low"], ends["high"]))
        shares = pd.DataFrame(covered).mean().round(3).to_dict()
        print(f"Covered, {rule}, {networks} networks: {shares}", flush=True)


def speed() -> None:
    for case in CASES:
        ours = partial(simulate_runs, model="fitted", jobs=1, **case)
        ours(runs=1)
        plain = baseline_seconds(30, {"model": "tp", **case}) / 30
        taken = seconds(partial(ours, runs=1000), time.process_time) / 1000
        print(f"fitted against plain tp, {case}: {plain / taken:.1f} times as fast")


def command_cpu(*words: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.check_output([sys.executable, "-m", "coordlab", *map(str, words)])
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def networks_left_out(data: Path, scratch: Path) -> None:
    """Each 2015 network is simulated with parameters fitted to the other twenty."""
    options = Options(models=["tp"], runs=2000)
    trials = Trials(find_tables(data, list(LAYOUTS))[0], options)
    moves = trials.moves.rename(columns={"network": "group"})
    moves = moves.loc[moves["human"], list(COLUMNS)]
    errors = []
    for network in trials.networks.index.difference(trials.flipping.index):
        file = scratch / f"{network}.json"
        fit_table(moves[moves["group"] != network], missing=[], out=file)
        twins = Twins(trials, lambda: None, [str(file)], options)
        [runs] = twins.from_blank(network, rounds=25, leading_share=True).values()
        late = trials.convergence.query("network == @network and 21 <= round <= 25")
        errors.append(abs(runs.leading_share.mean() - late["leader_share"].mean()))
    print(f"Error in the leading share, {len(errors)} networks left out: {np.mean(errors):.3f}")


def main(samples: str = "200", data: str = "") -> None:
    speed()
    with TemporaryDirectory() as scratch:
        if data:
            networks_left_out(Path(data), Path(scratch))
            fit = command_cpu("fit", data, "--game", "name_game")
            print(f"CPU: fit {fit:.1f} s, reproduce {command_cpu('reproduce', data):.1f} s")
        coverage(int(samples), Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
