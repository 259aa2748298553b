"""Intervals that resample whole networks, since the choices within one depend on each other."""

from typing import SupportsInt

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000
FEWEST_NETWORKS = 3
FOLDS = 10  # at most, for held-out loss
Floats = NDArray[np.float64]


class Resampler:
    """Every interval uses the same resamples, so differences between models are paired."""

    def __init__(self, networks: int, seed: int) -> None:
        self.networks = networks
        draws = np.random.default_rng(seed).multinomial(
            networks, [1 / networks] * networks, RESAMPLES
        )
        self.weights = draws.astype(float)  # how often each resample holds each network

    def totals(self, network: ArrayLike, values: ArrayLike | None = None) -> Floats:
        """Each network's sum of the values, or its count. Networks are numbered from 0."""
        weights = None if values is None else np.asarray(values, float)
        return np.bincount(np.asarray(network), weights, self.networks).astype(float)

    def ratio(self, name: str, tops: Floats, bottoms: Floats) -> dict[str, float]:
        with np.errstate(invalid="ignore"):
            resampled = (self.weights @ tops) / (self.weights @ bottoms)
            return estimate(name, tops.sum() / bottoms.sum(), resampled, np.count_nonzero(bottoms))

    def share(self, name: str, rows: pd.DataFrame, hits: pd.Series[bool]) -> dict[str, float]:
        number = rows["network_number"]
        return self.ratio(name, self.totals(number, hits), self.totals(number))


def estimate(name: str, value: float, resampled: Floats, networks: SupportsInt) -> dict[str, float]:
    """A value and its 95% percentile interval, which is left out if too few networks bear on it."""
    low = high = np.nan
    if int(networks) >= FEWEST_NETWORKS and np.isfinite(value):
        low, high = np.nanquantile(resampled, [0.025, 0.975])
    return {name: value, f"{name}_low": low, f"{name}_high": high}
