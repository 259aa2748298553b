"""What each game supplies: its units, its test, its predictions and how it reads its data.

A table of units has a row for each person, network or game:

session, group, treatment
outcome           what treatments are compared on; any other is under its own name
trials, hits      the tested choices, and those of them that the models give a chance for
expected_<model>  the sum of those chances
choices, loss_<model>   all scored choices, and the sum of their squared errors
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from models.analysis.registration.plan import UNNAMED, Plan
from models.analysis.tables import Layout, Table
from models.errors import InputError, did_you_mean

Array = NDArray[Any]
Bands = dict[str, dict[str, Any]]
GROUP = ["session", "group"]
RANGE = (0.025, 0.975)


@dataclass
class Observed:
    units: pd.DataFrame  # those that count, in order of play within a group
    unfinished: int  # units that do not
    curves: dict[str, dict[int, Array]] = field(default_factory=dict)  # by band, then unit's row


class Protocol(ABC):
    unit: ClassVar[str]  # in the plural
    usual_models: ClassVar[tuple[str, ...]]
    measure: ClassVar[str]  # the share that the models are tested on
    usual_people: ClassVar[str] = ""  # the most believable model, if not the first of those
    outcome_words: dict[str, str]  # what treatments can be compared on; the usual comes first
    test: ClassVar[str]
    incomplete: ClassVar[str]
    layouts: ClassVar[tuple[Layout, ...]]  # the tables that it needs
    step: int  # the units in one of each cell
    largest: int  # the most units for which power can be worked out

    def __init__(self, settings: Any, plan: Plan) -> None:
        self.settings, self.plan = settings, plan
        self.models = plan.models or list(self.usual_models)
        self.cells = self.list_cells()
        self.step = len(self.cells)
        known = list(dict.fromkeys(self.cells))
        self.outcome = self.choose_outcome()
        self.people = plan.people or (plan.models or [self.usual_people or self.models[0]])[0]
        self.arms = [self.cell_of(name) for name in plan.treatments]
        if plan.treatments and len(known) < 2:
            raise InputError("this study has no treatments to compare")
        if len(set(self.arms)) < max(len(self.arms), 2 * bool(self.arms)):
            raise InputError(f"name two or more treatments to compare, from {', '.join(known)}")
        for name in set(self.arms) - set(known):
            raise InputError(f"unknown treatment {name!r}; {did_you_mean(name, known)}")

    def choose_outcome(self) -> str:
        known, wanted = list(self.outcome_words), self.plan.outcome
        if wanted not in (*known, None, UNNAMED):
            raise InputError(f"unknown outcome {wanted!r}; {did_you_mean(str(wanted), known)}")
        return wanted if wanted in known else known[0]

    def refutation(self, units: pd.DataFrame, model: str) -> str:
        """Why the model falls although the frozen test may spare it, if it does."""
        return ""

    def cell_of(self, name: str) -> str:
        """The treatment that a researcher means by this name."""
        return name

    def name_of(self, cell: str) -> str:
        """What reports call a treatment."""
        return cell

    def rule_names(self) -> set[str]:
        """Every model that the predictions rest on, where it can be a researcher's own."""
        return {*self.models, self.people, *self.settings.bot_models()}

    def citations(self) -> list[str]:
        """The papers that the design and the models come from."""
        return []

    def allocation(self, size: int) -> list[int]:
        """The units in each cell. Studies fill their cells evenly."""
        return [size // self.step + (cell < size % self.step) for cell in range(self.step)]

    @abstractmethod
    def list_cells(self) -> list[str]:
        """The treatment of each cell of the design."""

    @abstractmethod
    def variant(self) -> dict[str, Any]:
        """The models' parameters."""

    @abstractmethod
    def describe(self) -> str:
        """The design, for a methods paragraph."""

    @abstractmethod
    def participants(self, size: int) -> int: ...

    @abstractmethod
    def game_pay(self, model: str) -> float:
        """What a person who plays to the end can expect to earn."""

    @abstractmethod
    def outcomes(self, model: str, treatment: str) -> Array:
        """Equally likely outcomes of one unit."""

    @abstractmethod
    def alike(self, one: str, other: str) -> bool:
        """Do two models give the same chances here?"""

    @abstractmethod
    def p_value(self, units: pd.DataFrame, model: str) -> float: ...

    @abstractmethod
    def rejection_rate(self, true: str, tested: str, size: int) -> float: ...

    @abstractmethod
    def predict(self, model: str, size: int) -> dict[str, Any]:
        """The measure's `mean`, and its range from `low` to `high` in a sample of this size."""

    @abstractmethod
    def bands(self, size: int) -> Bands: ...

    @abstractmethod
    def observe(
        self, tables: Sequence[Table], excluded: set[tuple[str, str]], frozen: dict[str, Any]
    ) -> Observed:
        """`excluded` holds people, as a session and a participant."""


def spread(runs: Array) -> dict[str, Any]:
    """The mean and the central 95% of simulated runs, which are the rows."""
    table = pd.DataFrame(runs, dtype=float)
    ends = table.quantile(list(RANGE)).to_numpy()
    return {"mean": table.mean().tolist(), "low": ends[0].tolist(), "high": ends[1].tolist()}


def score(choices: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """Choices with `hit`, `tested` and `chance_<model>`, as the terms of a unit's sums."""
    tested, hit = choices["tested"].astype(int), choices["hit"].astype(int)
    terms = {"choices": np.ones(len(choices), int), "trials": tested, "hits": hit * tested}
    for model in models:
        chance = choices[f"chance_{model}"]
        terms |= {f"expected_{model}": chance * tested, f"loss_{model}": (hit - chance) ** 2}
    return pd.DataFrame(terms, index=choices.index)


def without(rows: pd.DataFrame, excluded: set[tuple[str, str]]) -> pd.Series[bool]:
    people = zip(rows["session"], rows["participant"], strict=True)
    return pd.Series([person not in excluded for person in people], rows.index, dtype=bool)
