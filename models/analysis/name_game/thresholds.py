"""The paper's evidence for a threshold, from what each person had in memory when choosing."""

import math

import numpy as np
import pandas as pd

from models.analysis.name_game.moves import BLANK, PLAYER
from models.analysis.name_game.resampling import Floats, Resampler, estimate
from models.learners.threshold import tolerance_principle

SHOWN = 20  # rounds on either side of the threshold
LATE = 22  # the round from which the paper tests choices just below the threshold


def threshold(memory: int) -> int:
    return math.ceil(tolerance_principle(memory))


class Crossings:
    """Whether two people matched, by rounds since one first had enough copies of a name."""

    def __init__(self, moves: pd.DataFrame, resampler: Resampler) -> None:
        self.resampler = resampler
        self.moves = moves[["round", "leader"]].assign(player=moves.groupby(PLAYER).ngroup())
        answered = (moves["name"] != BLANK) & (moves["partner_name"] != BLANK)
        self.meetings = self.moves.assign(
            network=moves["network_number"], matched=moves["name"] == moves["partner_name"]
        )[moves["human"] & moves["partner_human"] & answered]

    def curve(self, count: int) -> pd.DataFrame:
        matches, meetings = self._counts(count, SHOWN)
        table = pd.DataFrame(
            {"rounds_since": offset, "choices": int(met.sum()), "matched": int(matched.sum())}
            | self.resampler.ratio("share", matched, met)
            for offset, matched, met in zip(_offsets(SHOWN), matches.T, meetings.T, strict=True)
        )
        return table[table["choices"] > 0]

    def sweep(self, memory: int) -> pd.DataFrame:
        """For each threshold, a line through the rounds' shares on each side of it."""
        rows = []
        for count in range(1, memory + 1):
            matches, meetings = self._counts(count, memory)
            weights = np.vstack([np.ones(len(meetings)), self.resampler.weights])
            with np.errstate(invalid="ignore"):
                shares = (weights @ matches) / (weights @ meetings)
            before, after = _slopes(shares[:, :memory]), _slopes(shares[:, memory:])
            change, networks = after - before, np.count_nonzero(meetings.any(axis=1))
            rows.append(
                {"threshold": count, "choices": int(meetings.sum())}
                | {"slope_before": before[0], "slope_after": after[0]}
                | estimate("change", change[0], change[1:], networks)
            )
        return pd.DataFrame(rows)

    def rounds_since(self, count: int) -> pd.Series[float]:
        """For each meeting; missing where that person never had so many copies of a name."""
        first = self.moves[self.moves["leader"] >= count].groupby("player")["round"].min()
        return self.meetings["round"] - self.meetings["player"].map(first)

    def _counts(self, count: int, reach: int) -> tuple[Floats, Floats]:
        """Matches and meetings, each with a row per network and a column per offset."""
        offset = self.rounds_since(count)
        near = offset.abs() <= reach
        shape = (self.resampler.networks, 2 * reach + 1)
        cell = (self.meetings["network"] * shape[1] + offset + reach)[near].astype(int)
        matches, meetings = (
            np.bincount(cell, weights, math.prod(shape)).reshape(shape).astype(float)
            for weights in (self.meetings["matched"][near], None)
        )
        return matches, meetings


def just_below(choices: pd.DataFrame, memory: int, resampler: Resampler) -> pd.DataFrame:
    """How often people desert a leader that is one copy short, in a full memory."""
    count = threshold(memory) - 1
    short = choices[
        (choices["size"] == memory) & (choices["leader"] == count) & (choices["second"] < count)
    ]
    late = short["has_confederates"] & (short["round"] >= LATE)
    samples = {"all networks": short, f"with confederates, from round {LATE}": short[late]}
    return pd.DataFrame(
        {"sample": name, "choices": len(rows), "other_name": int((~rows["said_leader"]).sum())}
        | resampler.share("share", rows, ~rows["said_leader"])
        | {"tp": 1 - count / memory, "optimize": 0.0}
        for name, rows in samples.items()
        if len(rows)
    )


def early_use(choices: pd.DataFrame, memory: int) -> pd.DataFrame:
    """While memories fill: the leader's share of memory, in tenths, and how often it is said."""
    early = choices[(choices["round"] <= memory) & (choices["leader"] > choices["second"])]
    share = early["leader"] / early["size"]
    tenths = early.assign(share=share).groupby(np.ceil(share * 10 - 1e-9))
    return tenths.agg(
        share_of_memory=("share", "mean"),
        choices=("share", "size"),
        share_of_use=("said_leader", "mean"),
    )


def _offsets(reach: int) -> range:
    return range(-reach, reach + 1)


def _slopes(shares: Floats) -> Floats:
    """The least-squares slope along each row, through the cells that have a value."""
    known = np.isfinite(shares)
    x = np.arange(shares.shape[1]) * known
    with np.errstate(invalid="ignore", divide="ignore"):
        centred = (x - x.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)) * known
        return np.asarray((centred * np.nan_to_num(shares)).sum(axis=1) / (centred**2).sum(axis=1))
