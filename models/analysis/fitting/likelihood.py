"""Maximum likelihood for any model that gives each choice a chance.

Whole-number parameters are tried value by value. The rest are found by SciPy's trust-region
method, on a scale that has no bounds, with the choices' own slopes standing in for curvature.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from models.analysis.fitting.jackknife import Array, derivatives, margin
from models.analysis.name_game.resampling import FEWEST_NETWORKS, FOLDS, Resampler
from models.errors import InputError
from models.learners.mind import Parameter

type Values = dict[str, float]
type Mask = NDArray[np.bool_]

MOST_TRIED = 200  # values of a whole-number parameter
INSIDE = 1e-4  # of its range: how near to a bound a parameter may start
SETTLED = 1e-3  # a search ends when it promises less log likelihood than this


@dataclass
class Estimate:
    values: Values
    # For each whole-number parameter and value: the others' best values, and each unit's loss.
    profiles: dict[str, list[tuple[Values, Array]]] = field(default_factory=dict)


@dataclass
class Likelihood:
    losses: Callable[[Values], Array]  # of each choice: minus the log of its chance
    unit: NDArray[np.intp]  # of each choice, numbered from 0
    parameters: Mapping[str, Parameter]

    def __post_init__(self) -> None:
        self.units = int(self.unit.max()) + 1
        self.whole = [name for name, one in self.parameters.items() if isinstance(one.usual, int)]
        self.smooth = [name for name in self.parameters if name not in self.whole]
        ranges = np.array([self.parameters[name][1:] for name in self.smooth]).reshape(-1, 2)
        self.low, self.span = ranges[:, 0], ranges[:, 1] - ranges[:, 0]

    def by_unit(self, values: Values) -> Array:
        return np.bincount(self.unit, self.losses(values)).astype(float)

    def maximise(self) -> Estimate:
        everyone = np.ones(self.units, bool)
        start = {name: one.usual for name, one in self.parameters.items()}
        found = Estimate(self._climb(start, everyone))
        for _ in range(min(len(self.whole), 2)):  # a second pass, since each moves the others
            for name in self.whole:
                found.profiles[name] = tried = self._profile(name, found.values)
                found.values = min(tried, key=lambda one: round(one[1].sum(), 2))[0]
        return found

    def folds(self, found: Estimate) -> list[tuple[Mask, Values]]:
        """Each fold's choices, and the values fitted to all the other units. One unit has none."""
        folds = []
        for fold in range(min(FOLDS, self.units) if self.units > 1 else 0):
            kept, start = np.arange(self.units) % FOLDS != fold, dict(found.values)
            for name, tried in found.profiles.items():
                best = min(tried, key=lambda one: round(one[1][kept].sum(), 2))[0]
                start = best | {other: start[other] for other in self.whole if other != name}
            folds.append((~kept[self.unit], self._climb(start, kept)))
        return folds

    def intervals(self, found: Estimate, resampler: Resampler) -> dict[str, tuple[float, float]]:
        """Smooth parameters are jackknifed over units, and whole ones resampled."""
        if self.units < FEWEST_NETWORKS:
            return dict.fromkeys(self.parameters, (np.nan, np.nan))
        ends = self._jackknife(found.values) if self.smooth else {}
        for name, tried in found.profiles.items():
            totals = resampler.weights @ np.array([losses for _, losses in tried]).T
            best = totals <= totals.min(axis=1, keepdims=True) + 10 * SETTLED  # ties count
            options = np.array([values[name] for values, _ in tried])
            least, most = options[best.argmax(axis=1)], options[::-1][best[:, ::-1].argmax(axis=1)]
            ends[name] = (
                float(np.quantile(least, 0.025, method="lower")),
                float(np.quantile(most, 0.975, method="higher")),
            )
        return ends

    def _profile(self, name: str, start: Values) -> list[tuple[Values, Array]]:
        _, low, high = self.parameters[name]
        if high - low >= MOST_TRIED:
            raise InputError(f"{name} has over {MOST_TRIED} whole values to try; narrow its range")
        everyone, options = np.ones(self.units, bool), range(int(low), int(high) + 1)
        tried = [self._climb(start | {name: value}, everyone) for value in options]
        return [(values, self.by_unit(values)) for values in tried]

    def _climb(self, start: Values, units: Mask) -> Values:
        """The best smooth parameters for these units, with the whole ones held."""
        if not self.smooth:
            return start
        kept, step = units[self.unit], 1e-6

        def values(point: Any) -> Values:
            return self._with(start, self.low + self.span * expit(point))

        @lru_cache(maxsize=2)
        def losses(*point: float) -> Array:
            return self.losses(values(point))[kept]

        @lru_cache(maxsize=2)
        def slopes(*point: float) -> tuple[Array, Array]:
            here, moved = losses(*point), point + step * np.eye(len(point))
            each = np.array([self.losses(values(one))[kept] - here for one in moved]) / step
            return each.sum(axis=1), each @ each.T + SETTLED * np.eye(len(point))

        def stop_if_settled(intermediate_result: Any) -> None:
            slope, bend = slopes(*intermediate_result.x)
            if slope @ np.linalg.solve(bend, slope) < SETTLED:
                raise StopIteration

        first = logit(((self._of(start) - self.low) / self.span).clip(INSIDE, 1 - INSIDE))
        search: Any = minimize
        found = search(
            lambda point: losses(*point).sum(),
            first,
            method="trust-exact",
            jac=lambda point: slopes(*point)[0],
            hess=lambda point: slopes(*point)[1],
            callback=stop_if_settled,
            options={"max_trust_radius": 2.0, "maxiter": 200},
        )
        return values(found.x)

    def _jackknife(self, values: Values) -> dict[str, tuple[float, float]]:
        """One Newton step from the estimate stands in for each refit."""
        best, high = self._of(values), self.low + self.span
        step = np.maximum(1e-3 * np.minimum(best - self.low, high - best), 1e-6 * self.span)
        point = best.clip(self.low + 2 * step, high - 2 * step)
        slopes, bends = derivatives(lambda at: self.by_unit(self._with(values, at)), point, step)
        slopes, bends = slopes * self.span, bends * np.outer(self.span, self.span)
        # At a bound the slopes do not add up to nothing, and only their spread matters.
        slopes -= np.outer(np.bincount(self.unit) / len(self.unit), slopes.sum(axis=0))
        rest = _inverse(bends.sum(axis=0) - bends)
        half = margin((rest @ slopes[..., None])[..., 0])
        unsettled = np.isnan(half) | (np.diag(_inverse(bends.sum(axis=0))) > 1 / 16)
        half = np.where(unsettled, 1, half) * self.span
        ends = np.maximum(best - half, self.low).tolist(), np.minimum(best + half, high).tolist()
        return dict(zip(self.smooth, zip(*ends, strict=True), strict=True))

    def _of(self, values: Values) -> Array:
        return np.array([values[name] for name in self.smooth])

    def _with(self, values: Values, smooth: Array) -> Values:
        return values | dict(zip(self.smooth, smooth.tolist(), strict=True))


def _inverse(bends: Array) -> Array:
    """Where the loss is flat, the variance is taken to span the parameter's whole range."""
    sizes, axes = np.linalg.eigh(bends)
    return np.asarray(axes / np.maximum(abs(sizes), 1)[..., None, :] @ axes.swapaxes(-1, -2))
