"""Estimates over runs, with 95% intervals for the error that comes of simulating only so many."""

import math
from typing import Any

from numpy.typing import NDArray

from models.shares import Z, wilson
from models.simulation.sweep import Row, estimate


def mean_of(name: str, runs: NDArray[Any], least: float = 0, most: float = math.inf) -> Row:
    """The mean, with a normal interval that is kept within the measure's bounds."""
    if len(runs) < 2:
        return estimate(name, runs[0] if len(runs) else math.nan, math.nan, math.nan)
    mean, margin = runs.mean(), Z * runs.std(ddof=1) / math.sqrt(len(runs))
    return estimate(name, mean, max(mean - margin, least), min(mean + margin, most))


def share_of(name: str, runs: NDArray[Any]) -> Row:
    """The share of true values."""
    return estimate(name, runs.mean(), *wilson(int(runs.sum()), len(runs)))
