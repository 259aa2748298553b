"""95% intervals that treat each player, not each of their many choices, as one observation."""

import numpy as np
import pandas as pd
import scipy

from models.analysis.color_guess.arrays import Array, held, latest, moments
from models.analysis.color_guess.export import BOARD
from models.analysis.color_guess.sample import Boards
from models.analysis.fitting.jackknife import margin


def by_player(values: Array, players: Array | pd.Series[int]) -> Array:
    """Sum the rows of each player, in order of the players' numbers."""
    distinct, index = np.unique(players, return_inverse=True)
    rows = np.arange(len(index))
    adder = scipy.sparse.csr_array(
        (np.ones(len(index)), (index, rows)), (len(distinct), len(index))
    )
    return np.asarray(adder @ values)


def ratio(
    name: str, tops: Array, bottoms: Array, players: Array | pd.Series[int], most: float = np.inf
) -> pd.DataFrame:
    """The total of `tops` over that of `bottoms`, with `low` and `high`; a row for each column."""
    sides = (by_player(np.c_[side], players) for side in np.broadcast_arrays(tops, bottoms))
    return _interval(name, *_estimate(*sides), most)


def share_over_time(
    name: str, people: Boards, hits: Array, counted: Array | None = None
) -> pd.DataFrame:
    """At each moment, the share of hits among the positions that are counted, or among all.

    Both arrays are by proposal and position. Neighbours copy each other, position by position, so
    the spread between the positions of games is added to the spread between players.
    """
    rows, games = latest(people), people.seats.groupby(BOARD).ngroup()
    over_players, over_positions = [], []
    for marks in hits, counted:
        shown = [
            np.ones(rows.shape, np.int8) if marks is None else held(marks[:, position], rows)
            for position in range(hits.shape[1])
        ]
        over_players.append(by_player(np.sum(shown, axis=0), people.seats["player"]))
        over_positions.append(np.concatenate([by_player(one, games) for one in shown]))
    (share, one), (_, other) = _estimate(*over_players), _estimate(*over_positions)
    table = _interval(name, share, np.hypot(one, other), most=1)
    table.insert(0, "seconds", moments(people))
    return table.assign(positions=over_players[1].sum(axis=0).astype(int))


def _estimate(tops: Array, bottoms: Array) -> tuple[Array, Array]:
    """The ratio of totals and its margin, given a row for each cluster."""
    top, bottom = tops.sum(axis=0), bottoms.sum(axis=0)
    with np.errstate(all="ignore"):
        left_out = np.where(bottoms > 0, (top - tops) / (bottom - bottoms), np.nan)
        return np.where(bottom > 0, top / bottom, np.nan), margin(left_out)


def _interval(name: str, value: Array, half: Array, most: float) -> pd.DataFrame:
    low, high = (value - half).clip(min=0), (value + half).clip(max=most)
    return pd.DataFrame({name: value, "low": low, "high": high})
