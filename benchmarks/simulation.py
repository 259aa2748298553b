"""Times the name-game simulator beside plain Python, and on the threshold paper's full sweep.

example: python benchmarks/simulation.py
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import coordlab
from models.simulation.name_game import simulate_runs

BASELINE = Path(__file__).parent / "baselines" / "plain_simulation.py"
MODELS = ["tp", "optimize", "luce", "imitate"]
CASES: list[dict[str, Any]] = [
    {"start": "established", "players": 24, "confederates": 5, "memory": 12},
    {"start": "established", "players": 70, "confederates": 12, "memory": 9},
    {"start": "established", "players": 36, "confederates": 9, "memory": 22},
    {"start": "blank", "players": 48, "names": 100, "memory": 12},
    {"start": "blank", "players": 130, "names": 25, "memory": 8},
    {"start": "blank", "players": 32, "names": 60, "memory": 20},
]
TURNS = 3  # each side's best is kept, since other work on the machine only ever slows it


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    work()
    return clock() - began


def baseline_seconds(runs: int, settings: dict[str, Any]) -> float:
    options = [f"--{name}={value}" for name, value in {**settings, "runs": runs}.items()]
    output = subprocess.check_output([sys.executable, BASELINE, *options])
    return float(json.loads(output)["cpu_seconds"])


def ratio(settings: dict[str, Any]) -> float:
    """Of CPU time for a run, on one core, with the two sides taking turns."""
    runs = 1500 // settings["players"]
    simulate_runs(runs=1, **settings)  # compiles
    ours = partial(simulate_runs, runs=100 * runs, jobs=1, **settings)
    turns = [
        (baseline_seconds(runs, settings), seconds(ours, time.process_time)) for _ in range(TURNS)
    ]
    plain, compiled = map(min, zip(*turns, strict=True))
    return float(100 * plain / compiled)


def two_core_gain(settings: dict[str, Any]) -> float:
    work = [partial(simulate_runs, runs=20_000, jobs=jobs, **settings) for jobs in (1, 2)]
    turns = [[seconds(each) for each in work] for _ in range(TURNS)]
    one, two = map(min, zip(*turns, strict=True))
    return float(one / two)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratios-only", action="store_true", help="skip the wall-clock timings")
    args = parser.parse_args()

    print(f"{'Times as fast as plain Python, per core':58}", *(f"{model:>9}" for model in MODELS))
    for case in CASES:
        label = ", ".join(f"{name} {value}" for name, value in case.items())
        ratios = (f"{ratio({'model': model, **case}):9.0f}" for model in MODELS)
        print(f"{label:58}", *ratios, flush=True)
    if args.ratios_only:
        return
    for case in (CASES[0], CASES[3]):
        print(f"Gain from a second core, {case['start']} start: {two_core_gain(case):.2f}")

    command = [sys.executable, "-m", "coordlab", "simulate", "name_game", "--runs", "100"]
    taken = seconds(lambda: subprocess.check_output(command))
    print(f"A small simulation, as a command: {taken:.1f} s")

    sweep: dict[str, Any] = {"model": MODELS, "players": [24, 48, 96], "share": "0..0.5:0.02"}
    cpu = time.process_time()
    wall = seconds(lambda: coordlab.simulate("name_game", start="established", runs=3000, **sweep))
    print(
        f"The paper's full tipping sweep: {wall:.0f} s ({time.process_time() - cpu:.0f} s of CPU)"
    )


if __name__ == "__main__":
    main()
