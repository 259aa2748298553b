"""Holds each network against simulated twins of the same size, mixing and confederates."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.name_game.moves import BLANK
from models.analysis.name_game.trials import Trials
from models.analysis.options import Options
from models.learners.catalog import stock_of
from models.simulation.name_game import NEVER, Runs, simulate_runs

HORIZON = 75  # rounds, or more if people played more
POOLS = np.unique(np.geomspace(1, 200, 30).round().astype(int))  # numbers of names to start from
RANGE = (0.025, 0.5, 0.975)


class Twins:
    def __init__(
        self, trials: Trials, advance: Callable[[], None], models: Sequence[str], options: Options
    ) -> None:
        networks, self.models, self.advance = trials.networks, models, advance
        known = (networks["mixing"] != "unknown") & (networks["seats"] > 1)
        self.networks = networks[known & networks["rounds"].notna()]
        self.moves = trials.moves.groupby("network")
        effort: dict[str, Any] = {"runs": options.runs, "seed": options.seed, "jobs": options.jobs}
        self.simulate = cache(lambda **design: simulate_runs(**design, **trials.learner, **effort))

    def convergence(self) -> pd.DataFrame:
        """The range holds 95% of runs. Its ends are empty where they lie beyond the horizon."""
        rows = []
        for network, seen in self.networks.iterrows():
            watched = seen["rounds"] if pd.isna(seen["trigger_round"]) else seen["trigger_round"]
            observed = seen["converged_round"]
            earliest, latest = (watched + 1, np.inf) if pd.isna(observed) else (observed, observed)
            pool, rounds = self._pool(network), max(HORIZON, int(watched))
            for model, runs in self.from_blank(network, rounds=rounds).items():
                names = stock_of(model) or pool
                found = np.where(runs.converged_round == NEVER, np.inf, runs.converged_round)
                low, median, high = np.quantile(found, RANGE, method="nearest")
                rows.append(
                    {"network": network, "model": model, "names": names, "watched": watched}
                    | {"observed": observed, "p_converged": np.mean(found <= watched)}
                    | {"median": median, "low": low, "high": high}
                    | {"within": bool(earliest <= high and low <= latest)}
                )
        whole = dict.fromkeys(["observed", "median", "low", "high"], "Int64") if rows else {}
        return pd.DataFrame(rows).replace(np.inf, np.nan).astype(whole)

    def flipping(self, flips: pd.DataFrame) -> pd.DataFrame:
        """Twins start from full agreement, and play as many rounds as followed the trigger."""
        rows = []
        for network, seen in flips[flips.index.isin(self.networks.index)].iterrows():
            rounds, pushers = int(seen["rounds"] - seen["trigger_round"]), int(seen["confederates"])
            if rounds < 1:
                continue
            design: dict[str, Any] = {
                "start": "established",
                "confederates": pushers,
                "rounds": rounds,
            }
            for model, runs in self._play(network, **design).items():
                low, median, high = np.quantile(runs.adoption, RANGE, method="nearest")
                rows.append(
                    {"network": network, "model": model, "observed": seen["adoption"]}
                    | {"p_flipped": np.mean(runs.adoption > 0.5)}
                    | {"median": median, "low": low, "high": high}
                    | {"within": bool(low <= seen["adoption"] <= high)}
                )
        return pd.DataFrame(rows)

    def from_blank(self, network: Any, **design: Any) -> dict[str, Runs]:
        return self._play(network, self._pool(network), **design)

    def _play(self, network: Any, pool: int = 10, **design: Any) -> dict[str, Runs]:
        design["players"] = int(self.networks["seats"].loc[network])
        if self.networks["mixing"].loc[network] == "sparse":
            edges = _who_met(self.moves.get_group(network))
            design |= {"network": "custom", "edges": edges, "players": max(map(max, edges))}
        self.advance()
        return {
            model: self.simulate(model=model, names=stock_of(model) or pool, **design)
            for model in self.models
        }

    def _pool(self, network: Any) -> int:
        """How many names, weighted 1/rank, would give as much variety as the first answers had."""
        moves = self.moves.get_group(network)
        first = moves[(moves["name"] != BLANK) & ~moves["pushing"]].drop_duplicates("player")
        seen = first["name"].nunique()
        gaps = [abs(_variety(pool, len(first)) - seen) for pool in POOLS]
        return int(POOLS[np.argmin(gaps)])


@cache
def _variety(pool: int, draws: int) -> float:
    weights = 1 / np.arange(1, pool + 1)
    return float((1 - (1 - weights / weights.sum()) ** draws).sum())


def _who_met(moves: pd.DataFrame) -> tuple[tuple[int, int], ...]:
    met = moves[(moves["partner"] != "") & (moves["partner"] != moves["player"])]
    seats = pd.factorize(met[["player", "partner"]].to_numpy().ravel())[0].reshape(-1, 2) + 1
    return tuple((a, b) for a, b in np.unique(np.sort(seats), axis=0).tolist())


def summarise(convergence: pd.DataFrame, flipping: pd.DataFrame) -> pd.DataFrame:
    """For each model, how many networks fell within its range."""
    tables = {"convergence": convergence, "adoption": flipping}
    counts = {
        name: table.groupby("model", sort=False)["within"].agg(within="sum", networks="size")
        for name, table in tables.items()
        if len(table)
    }
    return pd.concat(counts, names=["outcome"]).reset_index() if counts else pd.DataFrame()
