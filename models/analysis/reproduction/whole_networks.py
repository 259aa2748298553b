"""Each model's simulated networks beside the real ones: who leads, who matches, and what flips."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.name_game.predictions import Twins
from models.analysis.name_game.trials import Trials
from models.analysis.options import Options
from models.simulation.name_game.outcomes import LATE

MODELS = ("fitted", "tp", "two_thirds", "optimize", "luce", "imitate")
PEOPLE = "people"
FLIPPED = "published_flipped"  # as the authors judged it
LAST_ROUND = 25


def by_network(trials: Trials, options: Options, advance: Callable[[], None]) -> pd.DataFrame:
    """A row for each network's people, and for each model's mean over twins of that network."""
    twins = Twins(trials, advance, MODELS, options)
    flips = twins.flipping(trials.flipping).set_index(["network", "model"])["p_flipped"].to_dict()
    flips |= {(name, PEOPLE): float(one) for name, one in trials.flipping[FLIPPED].items()}
    rows = []
    for network, seen in twins.networks.iterrows():
        last = int(seen[["rounds", "trigger_round"]].dropna().clip(upper=LAST_ROUND).min())
        curves = trials.convergence.query("network == @network and @last - @LATE < round <= @last")
        found: dict[str, Any] = {PEOPLE: (curves["leader_share"].mean(), curves["matched"].mean())}
        for model, runs in twins.from_blank(network, rounds=max(last, 1), curves=True).items():
            late = runs.leading_curve[:, -LATE:], runs.coordination_curve[:, -LATE:]
            found[model] = tuple(float(np.nanmean(curve)) for curve in late)
        rows += [
            {"network": network, "topology": _topology(trials, network), "last_round": last}
            | {"model": model, "leading_share": leading, "matching": matching}
            | {"flipped": flips.get((network, model), np.nan)}
            | {"leading_error": abs(leading - found[PEOPLE][0])}
            for model, (leading, matching) in found.items()
        ]
    return pd.DataFrame(rows)


def by_topology(networks: pd.DataFrame) -> pd.DataFrame:
    plain = networks[networks["flipped"].isna()].assign(topology="all without confederates")
    groups = pd.concat([networks, plain]).groupby(["topology", "model"], sort=False)
    means = groups[["leading_share", "matching", "flipped", "leading_error"]].mean()
    return groups.size().to_frame("networks").join(means).reset_index()


def _topology(trials: Trials, network: Any) -> str:
    if network in trials.flipping.index:
        return f"confederates, {'flipped' if trials.flipping[FLIPPED].loc[network] else 'held'}"
    return str(trials.networks["treatment"].loc[network])
