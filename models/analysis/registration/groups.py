"""What the two games played in groups share: a t test of whole units, and simulated power.

Each chance is conditional on what that person had seen. So under a true model a unit's hits less
its expected hits average zero, whatever the pace of play, the partners and the dropouts.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from models.analysis import t_tests
from models.analysis.registration.plan import Plan
from models.analysis.registration.protocol import RANGE, Array, Bands, Protocol, spread

STUDIES = 4000  # put together from the simulated units, for each estimate of power
STRICTER = 0.2  # of alpha, for each further check, so that true models seldom fall to them
POOL_SHARE = 0.25  # of the simulated units; a larger study would mostly echo their noise


class Simulated(NamedTuple):
    """A model's simulated units in one treatment. Each array has a row for each."""

    trials: Array
    hits: Array
    outcome: Array
    pay: Array
    curves: dict[str, Array]  # by band
    expected: Callable[[str], Array]  # the hits that a model expects


class GroupProtocol(Protocol):
    telling_miss: ClassVar[float | None] = None  # of the outcome, which can refute a model

    def __init__(self, settings: Any, plan: Plan) -> None:
        self.changes: list[dict[str, Any]] = settings.treatments or [{}]
        self.variants = [settings.treated(change) for change in self.changes]
        super().__init__(settings, plan)
        self.largest = max(self.step, int(plan.runs * POOL_SHARE) * len(set(self.cells)))
        self.simulated = cache(self.simulate)

    @abstractmethod
    def simulate(self, model: str, treatment: str) -> Simulated: ...

    @abstractmethod
    def chart(self, band: str) -> dict[str, Any]:
        """Its `title`, `x_label` and `x`."""

    def seed(self, treatment: str) -> int:
        return self.plan.seed * self.step + self.cells.index(treatment)

    def number_of(self, change: dict[str, Any]) -> int | None:
        """A treatment's place among the registered ones, if it is one of them."""
        return self.changes.index(change) if change in self.changes else None

    def suffix(self, number: int) -> str:
        return str(self.settings.describe(self.changes[number]))

    def describe_treatments(self) -> str:
        if len(self.changes) == 1:
            return ""
        listed = [
            f"({n + 1}) {self.suffix(n)[2:] or 'no change'}" for n in range(len(self.changes))
        ]
        return f" The treatments, assigned evenly within each session, are {'; '.join(listed)}."

    def game_pay(self, model: str) -> float:
        return float(np.mean([self.simulated(model, cell).pay.mean() for cell in self.cells]))

    def outcomes(self, model: str, treatment: str) -> Array:
        return self.simulated(model, treatment).outcome

    def alike(self, one: str, other: str) -> bool:
        pools = [self.simulated(one, cell) for cell in self.cells]
        return all(np.allclose(pool.expected(one), pool.expected(other)) for pool in pools)

    def p_value(self, units: pd.DataFrame, model: str) -> float:
        return float(t_tests.one_sample((units["hits"] - units[f"expected_{model}"]).to_numpy()))

    def refutation(self, units: pd.DataFrame, model: str) -> str:
        """Counts from units of very different sizes can hide any miss, so rates are tried too."""
        strict, scored = self.plan.alpha * STRICTER, units[units["trials"] > 0]
        errors = ((scored["hits"] - scored[f"expected_{model}"]) / scored["trials"]).to_numpy()
        if t_tests.one_sample(errors) < strict:
            return f"its rate of choices is off by {abs(errors.mean()):.2f} on average"
        rng, cells = np.random.default_rng(self.plan.seed), dict.fromkeys(self.cells)
        for cell in cells:
            seen = units.loc[units["treatment"] == cell, "outcome"].dropna()
            if seen.empty or self.telling_miss is None:
                continue
            means = rng.choice(self.outcomes(model, cell), (STUDIES, len(seen))).mean(axis=1)
            tail = min(np.mean(means <= seen.mean()), np.mean(means >= seen.mean()))
            if (
                2 * tail * len(cells) < strict
                and abs(means.mean() - seen.mean()) > self.telling_miss
            ):
                where = f" ({self.name_of(cell)})" if len(cells) > 1 else ""
                outcome = self.outcome.replace("_", " ")
                return f"it predicts {means.mean():.2f} for {outcome}{where}, not {seen.mean():.2f}"
        return ""

    def rejection_rate(self, true: str, tested: str, size: int) -> float:
        pools = [self.simulated(true, cell) for cell in self.cells]
        errors = self._studies([pool.hits - pool.expected(tested) for pool in pools], size)
        return float((t_tests.one_sample(errors) < self.plan.alpha).mean())

    def predict(self, model: str, size: int) -> dict[str, Any]:
        pools = [self.simulated(model, cell) for cell in self.cells]
        hits = self._studies([pool.hits for pool in pools], size).sum(axis=1)
        shares = hits / self._studies([pool.trials for pool in pools], size).sum(axis=1)
        low, high = np.quantile(shares, RANGE)
        return {"mean": shares.mean(), "low": low, "high": high}

    def bands(self, size: int) -> Bands:
        bands: Bands = {}
        for treatment in dict.fromkeys(self.cells):
            for model in self.models:
                for band, runs in self.simulated(model, treatment).curves.items():
                    bands.setdefault(band, self.chart(band) | {"models": {}})
                    bands[band]["models"][model] = spread(runs)
        return bands

    def _studies(self, pools: Sequence[Array], size: int) -> Array:
        """A row for each study. Every call draws the same units."""
        rng = np.random.default_rng(self.plan.seed)
        cells = zip(pools, self.allocation(size), strict=True)
        return np.hstack([rng.choice(pool, (STUDIES, count)) for pool, count in cells])
