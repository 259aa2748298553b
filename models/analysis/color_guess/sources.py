"""How knowledge spreads from those who were shown it: the paper's Fig. 4B."""

import numpy as np
import pandas as pd
import scipy

from models.analysis.color_guess.arrays import DOT, Array, of_seats, proposed, right_positions
from models.analysis.color_guess.clustering import ratio, share_over_time
from models.analysis.color_guess.sample import Boards


def distances(sample: Boards) -> Array:
    """By seat and position, steps to the nearest true clue; 0 if the seat or nobody has a clue."""
    clues, links = of_seats(sample, "clue"), sample.links
    shape = (len(clues), len(clues))
    adjacent = scipy.sparse.csr_array((np.ones(len(links)), (links["at"], links["to"])), shape)
    reached = clues == of_seats(sample, "secret")
    steps = np.zeros(clues.shape, int)
    while (new := (adjacent @ reached > 0) & ~reached).any():
        steps[new] = steps.max() + 1
        reached |= new
    return np.where(clues == DOT, steps, 0)


def by_distance(people: Boards, steps: Array) -> pd.DataFrame:
    """The share of positions that are right, among players who have submitted by each moment."""
    right, curves = right_positions(people), []
    for distance in np.unique(steps[steps > 0]):
        there = (steps == distance)[people.proposals["at"]]
        curves.append(share_over_time("share_right", people, right & there, there))
        curves[-1].insert(0, "distance", distance)
    return pd.concat(curves)


def advantage(curves: pd.DataFrame) -> pd.Series[float]:
    """At each moment, the share right one step from a source over the share at two steps."""
    shares = curves.pivot_table("share_right", "seconds", "distance").reindex(columns=[1, 2])
    return (shares[1] / shares[2].where(shares[2] > 0)).dropna()


def clue_keeping(people: Boards) -> pd.DataFrame:
    """Whether proposals keep to the clue, for true clues and conflicting ones apart."""
    rows = []
    for conflicting, part in sorted(people.split("conflicting")):
        codes, at = proposed(part), part.proposals["at"].to_numpy()
        clues = of_seats(part, "clue")[at]
        shown, kept = (clues != DOT).sum(axis=1), (codes == clues).sum(axis=1)
        changed = (codes[1:] != codes[:-1]) & (clues[1:] != DOT) & (at[1:] == at[:-1])[:, None]
        row = ratio("kept", kept, shown, part.seats["player"].to_numpy()[at], most=1)
        row.insert(0, "clues", "conflicting" if conflicting else "true")
        rows.append(row.assign(changes=changed.sum(), proposals=len(at)))
    return pd.concat(rows)
