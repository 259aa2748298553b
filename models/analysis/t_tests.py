"""Two-sided t tests along the last axis, so that one call tests many simulated studies."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

type Array = NDArray[Any]

ROUNDING = 1e-9


def one_sample(values: Array) -> Array:
    """P for a mean of zero. It is missing with fewer than two values."""
    size = values.shape[-1]
    if size < 2:
        return np.full(values.shape[:-1], np.nan)
    return _p_value(values.mean(axis=-1), values.var(axis=-1, ddof=1) / size, size - 1)


def welch(one: Array, other: Array) -> Array:
    """P for equal means."""
    if min(one.shape[-1], other.shape[-1]) < 2:
        return np.full(one.shape[:-1], np.nan)
    return _p_value(one.mean(axis=-1) - other.mean(axis=-1), *_spread(one, other))


def welch_margin(one: Array, other: Array, alpha: float) -> float:
    """Half the width of the difference's interval, for one study."""
    if min(len(one), len(other)) < 2:
        return np.nan
    variance, freedom = _spread(one, other)
    return float(special.stdtrit(freedom, 1 - alpha / 2) * np.sqrt(variance))


def _spread(one: Array, other: Array) -> tuple[Array, Array]:
    """The difference's variance, and its degrees of freedom."""
    n, m = one.shape[-1], other.shape[-1]
    a, b = (side.var(axis=-1, ddof=1) / side.shape[-1] + ROUNDING**2 for side in (one, other))
    return a + b, (a + b) ** 2 / (a**2 / (n - 1) + b**2 / (m - 1))


def _p_value(gap: Array, variance: Array, freedom: Array | int) -> Array:
    t = np.where(abs(gap) < ROUNDING, 0, abs(gap)) / np.sqrt(variance + ROUNDING**2)
    return np.asarray(2 * special.stdtr(freedom, -t))
