"""95% intervals that treat each player, not each of their many choices, as one observation."""

import numpy as np
import pandas as pd
import scipy

from models.analysis.color_guess.arrays import Array
from models.analysis.proportions import ALPHA


def by_player(values: Array, players: "Array | pd.Series[int]") -> Array:
    """Sum the rows of each player, in order of the players' numbers."""
    distinct, index = np.unique(players, return_inverse=True)
    rows = np.arange(len(index))
    adder = scipy.sparse.csr_array(
        (np.ones(len(index)), (index, rows)), (len(distinct), len(index))
    )
    return np.asarray(adder @ values)


def margin(left_out: Array) -> Array:
    """Half an interval's width, from the estimates with each player left out: the jackknife.

    With fewer than two players, or no spread among them, there is no interval.
    """
    counted = np.isfinite(left_out)
    players = counted.sum(axis=0)
    with np.errstate(all="ignore"):
        centre = np.where(counted, left_out, 0).sum(axis=0) / players
        squares = (np.where(counted, left_out - centre, 0) ** 2).sum(axis=0)
        error = np.sqrt(squares * (players - 1) / players)
        half = scipy.special.stdtrit(players - 1, 1 - ALPHA / 2) * error
    return np.where(error > 1e-12, half, np.nan)


def ratio(
    name: str, tops: Array, bottoms: Array, players: "Array | pd.Series[int]", most: float = np.inf
) -> pd.DataFrame:
    """The total of `tops` over that of `bottoms`, with `low` and `high`; a row for each column."""
    tops, bottoms = (by_player(np.c_[side], players) for side in np.broadcast_arrays(tops, bottoms))
    top, bottom = tops.sum(axis=0), bottoms.sum(axis=0)
    with np.errstate(all="ignore"):
        value = np.where(bottom > 0, top / bottom, np.nan)
        half = margin(np.where(bottoms > 0, (top - tops) / (bottom - bottoms), np.nan))
    low, high = (value - half).clip(min=0), (value + half).clip(max=most)
    return pd.DataFrame({name: value, "low": low, "high": high})
