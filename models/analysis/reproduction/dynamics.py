"""The threshold paper's simulations: how fast conventions emerge, and when they tip (Fig. 4)."""

import math
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.options import Options
from models.analysis.reproduction.claims import Claim, number
from models.simulation.name_game import NEVER, Runs, simulate_runs
from models.simulation.name_game.summary import summarize, tipping_points

MODELS = ("tp", "optimize", "imitate", "luce")
SIZES = (24, 48, 96)
SHARES = np.linspace(0, 0.5, 26)
PAPER_RUNS = 3000
LONGEST = 150  # rounds that a trial's twin has to reach the trial's peak
# The mean round of convergence by names and players, for each of MODELS, from the authors' results.
EMERGENCE = {
    (10, 24): ("21.79", "14.58", "15.58", "24.79"),
    (10, 48): ("23.86", "15.01", "16.53", "31.83"),
    (10, 96): ("24.49", "15.06", "16.84", "40.54"),
    (100, 24): ("27.35", "26.35", "19.14", "29.04"),
    (100, 48): ("30.61", "25.99", "20.11", "36.70"),
    (100, 96): ("31.25", "25.04", "20.01", "44.55"),
}
TIPPING = {  # the paper's words, and the shares that they allow
    "tp": ("20% to 25%", 0.2, 0.25),
    "optimize": ("20% to 25%", 0.2, 0.25),
    "imitate": ("10% or less", 0, 0.1),
    "luce": ("below 20%", 0, 0.2),
}


def emergence(options: Options) -> list[Claim]:
    claims = []
    with options.progress("Emergence", len(EMERGENCE) * len(MODELS)) as advance:
        for (names, players), published in EMERGENCE.items():
            for model, paper in zip(MODELS, published, strict=True):
                found = _play(options, model=model, players=players, names=names).converged_round
                rounds = pd.Series(found[found != NEVER])
                error = rounds.std() * math.sqrt(
                    (1 + options.runs / PAPER_RUNS) / max(len(rounds), 1)
                )
                quantity = f"{model}, {players} players, {names} names"
                claims.append(number(quantity, paper, rounds.mean(), error))
                advance()
    return claims


def tipping_curves(options: Options) -> pd.DataFrame:
    cells = dict.fromkeys(
        (model, players, round(share * players))
        for model, players, share in product(MODELS, SIZES, SHARES)
    )
    rows = []
    with options.progress("Tipping", len(cells)) as advance:
        for model, players, confederates in cells:
            cell = {"model": model, "players": players, "confederates": confederates}
            measures = summarize(_play(options, start="established", **cell))
            adoption = {name: value for name, value in measures.items() if "adoption" in name}
            rows.append(cell | {"realised_share": confederates / players} | adoption)
            advance()
    return pd.DataFrame(rows)


def tipping(curves: pd.DataFrame) -> list[Claim]:
    claims = []
    rows: Any = curves.to_dict("records")
    for point in tipping_points(rows, ["model", "players"]):
        words, low, high = TIPPING[point["model"]]
        share, quantity = point["tipping_share"], "{model}, {players} players".format(**point)
        claims.append(Claim(quantity, words, f"{share:.1%}", bool(low <= share <= high)))
    return claims


def flip_times(stated: pd.DataFrame, networks: pd.DataFrame, options: Options) -> pd.DataFrame:
    """When twins of each flipped trial reach its peak, with either count of its confederates."""
    rows = []
    for network, trial in stated[stated["published_flipped"]].iterrows():
        seats = int(trial["published_seats"])
        counts = {
            "as the paper": round(trial["published_share"] * seats),
            "as in the moves": int(networks["confederates"].loc[str(network)]),
        }
        for (counted, confederates), model in product(counts.items(), MODELS):
            design = {"model": model, "players": seats + seats % 2, "confederates": confederates}
            runs = _play(options, start="established", rounds=LONGEST, curves=True, **design)
            reached = runs.adoption_curve >= trial["published_peak"] - 1e-6
            rounds = pd.Series(reached.argmax(axis=1)[reached.any(axis=1)] + 1)
            observed = trial["published_peak_round"]
            rows.append(
                {"network": network, "counted": counted, **design, "observed": observed}
                | {"reached": len(rounds) / options.runs, "mean_round": rounds.mean()}
                | {"sd": rounds.std(), "mean_abs_error": (rounds - observed).abs().mean()}
            )
    return pd.DataFrame(rows)


def flip_errors(times: pd.DataFrame) -> list[Claim]:
    claims = []
    for counted, rows in times.groupby("counted", sort=False):
        errors = rows.groupby("model")["mean_abs_error"].mean()
        for rival in ("optimize", "imitate"):
            claim = Claim(
                f"Error in rounds, tp against {rival}, confederates {counted}",
                "tp is closer",
                f"{errors['tp']:.1f} against {errors[rival]:.1f}",
                bool(errors["tp"] < errors[rival]),
            )
            claims.append(claim)
    return claims


def _play(options: Options, **design: Any) -> Runs:
    return simulate_runs(runs=options.runs, seed=options.seed, jobs=options.jobs, **design)
