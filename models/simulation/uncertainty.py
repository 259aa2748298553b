"""Estimates over runs, with 95% intervals for the error that comes of simulating only so many."""

import math
from typing import Any

from numpy.typing import NDArray

from models.simulation.sweep import Row, estimate

Z = 1.959964


def mean_of(name: str, runs: NDArray[Any], least: float = 0, most: float = math.inf) -> Row:
    """The mean, with a normal interval that is kept within the measure's bounds."""
    if len(runs) < 2:
        return estimate(name, runs[0] if len(runs) else math.nan, math.nan, math.nan)
    mean, margin = runs.mean(), Z * runs.std(ddof=1) / math.sqrt(len(runs))
    return estimate(name, mean, max(mean - margin, least), min(mean + margin, most))


def share_of(name: str, runs: NDArray[Any]) -> Row:
    """The share of true values, with Wilson's interval, which holds up at 0 and 1."""
    count, share = len(runs), runs.mean()
    centre = (share * count + Z**2 / 2) / (count + Z**2)
    margin = Z * math.sqrt(count * share * (1 - share) + Z**2 / 4) / (count + Z**2)
    return estimate(
        name, share, max(min(centre - margin, share), 0), min(max(centre + margin, share), 1)
    )
