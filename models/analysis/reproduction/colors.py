"""Fig. 7 of the colour paper: how well each way of updating finds the code."""

from itertools import product
from typing import Any

import pandas as pd

from models.analysis.options import Options
from models.analysis.reproduction.claims import Claim
from models.simulation.color_guess import Scenario, simulate

PEOPLE = 8.3  # right positions at the end, on either network
ALIKE = 0.3  # positions: our reading of "as well as", since the paper gives no number
NETWORKS = ("lattice", "random")
RULES: dict[str, dict[str, Any]] = {
    **{model: {"model": model} for model in ("majority", "voter", "bayes", "bayes_flat", "random")},
    "voter_uniform": {"model": "voter", "voter_uniform": True},
}


def final_accuracy(options: Options) -> pd.DataFrame:
    rows = []
    with options.progress("Colour game", len(NETWORKS) * len(RULES)) as advance:
        for network, (model, rule) in product(NETWORKS, RULES.items()):
            scenario = Scenario.checked({"network": network, **rule})
            found = simulate(scenario, options.runs, seed=options.seed, jobs=options.jobs)
            rows.append({"network": network, "model": model} | found)
            advance()
    return pd.DataFrame(rows).filter(regex="^(?!solved)")


def claims(table: pd.DataFrame) -> list[Claim]:
    lattice, random = (
        table[table["network"] == network].set_index("model")["accuracy"] for network in NETWORKS
    )
    rows = []
    for network, found in zip(NETWORKS, (lattice, random), strict=True):
        for place, paper, ours in [
            ("Best", "majority", str(found.idxmax())),
            ("Worst", "random", str(found.idxmin())),
        ]:
            shown = f"{ours} ({found[ours]:.2f})"
            rows.append(Claim(f"{place} rule, {network} network", paper, shown, ours == paper))
    return [
        *rows,
        Claim(
            "voter, lattice network",
            f"between people ({PEOPLE}) and majority",
            f"{lattice['voter']:.2f}",
            bool(PEOPLE < lattice["voter"] < lattice["majority"]),
        ),
        Claim(
            "voter, random network",
            f"as people ({PEOPLE})",
            f"{random['voter']:.2f}",
            bool(abs(random["voter"] - PEOPLE) <= ALIKE),
        ).because(
            "The paper's voter picks a colour from those present among its neighbours. Ours copies "
            "a random neighbour. Picking evenly among the colours present gives "
            f"{random['voter_uniform']:.2f} here and {lattice['voter_uniform']:.2f} on the "
            "lattice: a gap between networks, as in the paper, but at a lower level. The paper "
            "averaged 50 runs on the real games' starting codes and times. We lack those, so we "
            "cannot settle this."
        ),
        Claim(
            "bayes, lattice against random",
            "no difference",
            f"{lattice['bayes']:.2f} against {random['bayes']:.2f}",
            bool(abs(lattice["bayes"] - random["bayes"]) <= ALIKE),
        ),
    ]
