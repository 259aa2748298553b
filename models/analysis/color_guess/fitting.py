"""Fits s and a to people's choices, by maximum likelihood and by the paper's RMSE.

Both work on the logarithms of s and a. Intervals are jackknifed over players, with one Newton step
from the estimate in place of each refit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import scipy  # its parts load on first use

from models.analysis.color_guess.arrays import Array
from models.analysis.color_guess.choices import Choices
from models.analysis.fitting.jackknife import derivatives, margin
from models.colors.rules import ColorRule

PARAMETERS = {"bayes": ("s", "a"), "bayes_flat": ("s",)}
CELLS = {"bayes": ["kind", "neighbors"], "bayes_flat": ["neighbors"]}  # Figs 5B and 5A
METHODS = ("likelihood", "rmse")
LOG_LIMIT = 10
STEP = 1e-3
FLAT = 1e-7  # a loss that curves less than this does not pin its parameters down


@dataclass(frozen=True)
class Loss:
    """What a method minimises, for one model. `taken` and `offered` may hold many samples."""

    choices: Choices
    model: str
    method: str

    def rule(self, logs: Sequence[float] | Array) -> ColorRule:
        return ColorRule(self.model, *np.exp(logs).tolist())

    def over(self, taken: Array, offered: Array) -> Callable[[Array], Array]:
        _, adder = self.choices.cells(CELLS[self.model])
        observed, trials = taken @ adder, offered @ adder

        def loss(logs: Array) -> Array:
            chances = self.choices.chances(self.rule(logs))
            if self.method == "likelihood":
                return np.asarray(-taken @ np.log(chances.clip(1e-300)) / taken.sum(axis=-1))
            errors = (offered @ (adder * chances[:, None]) - observed) / trials.clip(1)
            return np.asarray((errors**2).sum(axis=-1) / (trials > 0).sum(axis=-1))

        return loss

    def overall(self) -> Callable[[Array], Array]:
        return self.over(self.choices.taken.sum(axis=0), self.choices.offered.sum(axis=0))

    def best(self) -> Array:
        bounds = [(-LOG_LIMIT, LOG_LIMIT)] * len(PARAMETERS[self.model])
        settings = {"ftol": 1e-14, "gtol": 1e-9}
        start = np.zeros(len(bounds))
        found = scipy.optimize.minimize(self.overall(), start, bounds=bounds, options=settings)
        return np.asarray(found.x)

    def leaving_each_out(self) -> Callable[[Array], Array]:
        taken, offered = self.choices.taken, self.choices.offered
        return self.over(taken.sum(axis=0) - taken, offered.sum(axis=0) - offered)


def fit(choices: Choices, model: str = "bayes", method: str = "likelihood") -> dict[str, float]:
    """Estimates, intervals and both losses. Estimates are NaN if the choices cannot settle them."""
    names, loss = PARAMETERS[model], Loss(choices, model, method)
    logs, step = loss.best(), np.full(len(names), STEP)
    log_loss, squared = (float(Loss(choices, model, m).overall()(logs)) for m in METHODS)

    half = np.full(len(names), np.nan)
    _, curvature = derivatives(loss.overall(), logs, step)
    if np.linalg.eigvalsh(curvature).min() < FLAT or abs(logs).max() > LOG_LIMIT - 1:
        logs = half
    elif len(choices.taken) > 1:
        slopes, curvatures = derivatives(loss.leaving_each_out(), logs, step)
        half = margin(logs - (np.linalg.pinv(curvatures) @ slopes[..., None])[..., 0])
    found: dict[str, float] = {}
    with np.errstate(over="ignore"):
        for name, log, reach in zip(names, logs, half, strict=True):
            ends = np.exp([log, log - reach, log + reach]).tolist()
            found |= dict(zip([name, f"{name}_low", f"{name}_high"], ends, strict=True))
    return found | {"log_loss": log_loss, "rmse": squared**0.5}


def all_fits(choices: Choices) -> pd.DataFrame:
    """The first row is the headline: the full model, by the efficient method."""
    return pd.DataFrame(
        {"model": model, "method": method} | fit(choices, model, method)
        for model, method in product(PARAMETERS, METHODS)
    )


def rmse_surface(choices: Choices, model: str, *axes: Array) -> Array:
    """The RMSE at each combination of the parameters' values."""
    loss = Loss(choices, model, "rmse").overall()
    errors = [loss(np.log(point)) for point in product(*axes)]
    return np.sqrt(errors).reshape([len(axis) for axis in axes])
