"""Intervals and tests for shares."""

from collections.abc import Iterable
from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special  # scipy.stats takes far longer to import

from models.shares import wilson


def with_intervals(hits: pd.Series[int], trials: pd.Series[int]) -> pd.DataFrame:
    low, high = wilson(hits, trials)
    return pd.DataFrame({"share": hits / trials, "low": low, "high": high})


def exact_test(hits: int, trials: Iterable[int], chances: Iterable[float]) -> float:
    """Two-sided P for a total over groups that each have their own known chance.

    It sums every total that is no likelier than the observed one. With one group, this is the
    exact binomial test.
    """
    return float(exact_p_values(trials, chances)[hits])


def exact_p_values(trials: Iterable[int], chances: Iterable[float]) -> NDArray[np.float64]:
    """That test's P for every total, from 0."""
    totals = total_chances(trials, chances)
    ranked = np.sort(totals)
    no_likelier = ranked.searchsorted(totals * (1 + 1e-7), side="right")
    return ranked.cumsum()[no_likelier - 1].clip(max=1)


def total_chances(trials: Iterable[int], chances: Iterable[float]) -> NDArray[np.float64]:
    return reduce(np.convolve, map(_binomial, trials, chances, strict=True))


def two_sample_test(hits: int, trials: int, chance: float) -> float:
    """Two-sided P if the prediction were a second sample of equal size, with Yates's correction."""
    expected = chance * trials
    gap = abs(hits - expected) - 1
    if gap <= 0:
        return 1.0
    pooled = (hits + expected) / (2 * trials)
    return float(special.chdtrc(1, gap**2 / (2 * trials * pooled * (1 - pooled))))


def _binomial(trials: int, chance: float) -> NDArray[np.float64]:
    chance = min(max(chance, 0), 1)  # a sum of probabilities can round to just over 1
    hits = np.arange(trials + 1)
    log_ways = -special.betaln(hits + 1, trials - hits + 1) - np.log(trials + 1)
    log_each = special.xlogy(hits, chance) + special.xlog1py(trials - hits, -chance)
    return np.asarray(np.exp(log_ways + log_each))
