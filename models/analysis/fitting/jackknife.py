"""95% intervals that treat each network or person, not each of their choices, as an observation."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import NDArray

from models.shares import ALPHA

type Array = NDArray[np.float64]


def margin(left_out: Array) -> Array:
    """Half an interval's width, from the estimates with each unit left out.

    With fewer than two units, or no spread among them, there is no interval.
    """
    counted = np.isfinite(left_out)
    units = counted.sum(axis=0)
    with np.errstate(all="ignore"):
        centre = np.where(counted, left_out, 0).sum(axis=0) / units
        squares = (np.where(counted, left_out - centre, 0) ** 2).sum(axis=0)
        error = np.sqrt(squares * (units - 1) / units)
        half = scipy.special.stdtrit(units - 1, 1 - ALPHA / 2) * error
    return np.where(error > 1e-12, half, np.nan)


def derivatives(loss: Callable[[Array], Array], point: Array, step: Array) -> tuple[Array, Array]:
    """The gradient and the Hessian, by central differences, in the last axes."""
    steps, here = np.diag(step), np.asarray(loss(point))
    up, down = (np.stack([loss(point + sign * h) for h in steps], axis=-1) for sign in (1, -1))
    along = up + down - 2 * here[..., None]
    bends = np.empty((*here.shape, len(point), len(point)))
    for i, j in combinations_with_replacement(range(len(point)), 2):
        if i == j:
            bends[..., i, i] = along[..., i]
            continue
        both = loss(point + steps[i] + steps[j]) + loss(point - steps[i] - steps[j]) - 2 * here
        bends[..., i, j] = bends[..., j, i] = (both - along[..., i] - along[..., j]) / 2
    return (up - down) / (2 * step), bends / np.outer(step, step)
