"""Scores replays in two ways: as the paper did, and on the same choices for every model."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq

from models.analysis.name_game.moves import BLANK, PLAYER
from models.analysis.name_game.resampling import FOLDS, Floats, Resampler

BASELINE = "repeat_own"
LEAST_LAPSE = 1e-6


def repeat_own(moves: pd.DataFrame, blanks: str) -> pd.DataFrame:
    """The baseline, in the form of a replay: say again the last name that one gave."""
    said = moves["name"].mask((moves["name"] == BLANK) & (blanks == "skip"))
    players = moves.groupby(PLAYER).ngroup()
    last = said.groupby(players).ffill().groupby(players).shift()
    hit = last == said
    return pd.DataFrame({"chance": hit.astype(float), "committed": last.notna(), "hit": hit})


class ChanceCounts(NamedTuple):
    """How many choices in each network got each chance. Fits use it: it is far shorter."""

    network: NDArray[np.intp]
    chance: Floats
    choices: Floats


class Scorer:
    """`choices` are people's moves. Those made with a name in memory are the same choices."""

    def __init__(self, choices: pd.DataFrame, resampler: Resampler) -> None:
        self.resampler = resampler
        self.rows, self.network = choices.index.to_numpy(), choices["network_number"].to_numpy()
        same = choices[choices["size"] > 0]
        self.same_rows, self.same_network = same.index.to_numpy(), same["network_number"].to_numpy()
        names = resampler.totals(same.drop_duplicates(["network", "name"])["network_number"])
        self.guess = 1 / names.clip(1)  # the chance that a lapse gives a name
        self.counts = resampler.totals(self.same_network)

    def committed(self, replay: pd.DataFrame) -> dict[str, float]:
        """Accuracy on the choices for which this model names one name."""
        hits, committed = (
            self.resampler.totals(self.network, replay[column].to_numpy()[self.rows])
            for column in ("hit", "committed")
        )
        return {
            "committed": int(committed.sum()),
            "committed_hits": int(hits.sum()),
            **self.resampler.ratio("accuracy", hits, committed),
        }

    def same_choices(self, tally: ChanceCounts) -> dict[str, float]:
        lapse, losses = self._losses(tally)
        total = self.resampler.totals(tally.network, tally.choices * tally.chance)
        return {
            "choices": len(self.same_rows),
            **self.resampler.ratio("mean_probability", total, self.counts),
            **self.resampler.ratio("log_loss", losses, self.counts),
            "lapse": lapse,
        }

    def differences(self, replays: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        """Each pair's gap in log loss. Two intervals can overlap while their gap is clear."""
        losses = {model: self._losses(self.tally(replay))[1] for model, replay in replays.items()}
        ranked = sorted(losses, key=lambda model: losses[model].sum())
        return pd.DataFrame(
            {"better": a, "worse": b}
            | self.resampler.ratio("gap", losses[b] - losses[a], self.counts)
            for place, a in enumerate(ranked, 1)
            for b in ranked[place:]
        )

    def fit_memory(self, tallies: Mapping[int, ChanceCounts]) -> dict[str, float]:
        """The best size, and the loss when size and lapse rate are fitted on other networks."""
        sizes, scored = list(tallies), np.flatnonzero(self.counts)
        best = min(sizes, key=lambda size: self._losses(tallies[size])[1].sum())
        if len(scored) < 2:
            return {"best_memory": best}
        held_out_losses, chosen = np.zeros_like(self.counts), []
        for fold in range(min(FOLDS, len(scored))):
            held_out = np.isin(np.arange(len(self.counts)), scored[fold::FOLDS])
            losses = np.array([self._losses(tallies[size], ~held_out)[1] for size in sizes])
            winner = int(losses[:, ~held_out].sum(axis=1).argmin())
            held_out_losses[held_out] = losses[winner, held_out]
            chosen.append(sizes[winner])
        return {
            "best_memory": best,
            "smallest_in_folds": min(chosen),
            "largest_in_folds": max(chosen),
            **self.resampler.ratio("held_out_loss", held_out_losses, self.counts),
        }

    def tally(self, replay: pd.DataFrame) -> ChanceCounts:
        codes, chances = pd.factorize(replay["chance"].to_numpy()[self.same_rows])
        cell, cells = pd.factorize(self.same_network * len(chances) + codes)
        network, code = np.divmod(cells, len(chances))
        return ChanceCounts(network, chances[code], np.bincount(cell).astype(float))

    def _losses(
        self, tally: ChanceCounts, fitted_on: NDArray[np.bool_] | None = None
    ) -> tuple[float, Floats]:
        """The lapse rate that suits the given networks, and every network's total loss at it."""
        gap = self.guess[tally.network] - tally.chance
        weight = tally.choices if fitted_on is None else tally.choices * fitted_on[tally.network]

        def slope(lapse: float) -> float:
            """Of the log likelihood, which is concave."""
            return float(weight @ (gap / (tally.chance + lapse * gap)))

        if slope(LEAST_LAPSE) <= 0:
            lapse = LEAST_LAPSE
        else:
            lapse = 1.0 if slope(1) >= 0 else brentq(slope, LEAST_LAPSE, 1, xtol=1e-8)
        loss = -tally.choices * np.log(tally.chance + lapse * gap)
        return lapse, self.resampler.totals(tally.network, loss)


def by_round(choices: pd.DataFrame, replays: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    parts = {}
    for model, replay in replays.items():
        own = replay.loc[choices.index]
        own["chance"] = own["chance"].where(choices["size"] > 0)
        parts[model] = own.groupby(choices["round"]).agg(
            choices=("chance", "count"),
            mean_probability=("chance", "mean"),
            committed=("committed", "sum"),
            committed_hits=("hit", "sum"),
        )
    table = pd.concat(parts, names=["model"]).reset_index()
    return table.assign(accuracy=table["committed_hits"] / table["committed"]).query("choices > 0")
