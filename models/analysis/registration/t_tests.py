"""Two-sided t tests along the last axis, so that one call tests many simulated studies."""

import numpy as np
from scipy import special

from models.analysis.registration.protocol import Array

ROUNDING = 1e-9


def one_sample(values: Array) -> Array:
    """P for a mean of zero. It is missing with fewer than two values."""
    size = values.shape[-1]
    if size < 2:
        return np.full(values.shape[:-1], np.nan)
    return _p_value(values.mean(axis=-1), values.var(axis=-1, ddof=1) / size, size - 1)


def welch(one: Array, other: Array) -> Array:
    """P for equal means."""
    n, m = one.shape[-1], other.shape[-1]
    if min(n, m) < 2:
        return np.full(one.shape[:-1], np.nan)
    a, b = (side.var(axis=-1, ddof=1) / side.shape[-1] + ROUNDING**2 for side in (one, other))
    freedom = (a + b) ** 2 / (a**2 / (n - 1) + b**2 / (m - 1))
    return _p_value(one.mean(axis=-1) - other.mean(axis=-1), a + b, freedom)


def _p_value(gap: Array, variance: Array, freedom: Array | int) -> Array:
    t = np.where(abs(gap) < ROUNDING, 0, abs(gap)) / np.sqrt(variance + ROUNDING**2)
    return np.asarray(2 * special.stdtr(freedom, -t))
