"""The mind-reading game's test: the number whose final answer is the target, tested exactly."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.mind_reading import export
from models.analysis.mind_reading.reading import read_guesses
from models.analysis.pooling import PERSON
from models.analysis.proportions import exact_p_values, exact_test, total_chances
from models.analysis.registration.plan import MAX_SAMPLE, Plan
from models.analysis.registration.protocol import (
    RANGE,
    Array,
    Bands,
    Observed,
    Protocol,
    score,
    without,
)
from models.analysis.registration.wording import THRESHOLD
from models.analysis.tables import Table
from models.simulation.exact import MODELS, target_curve

from .settings import MindReadingSettings

GRAIN = 10_000  # a chance stands as so many equally likely answers


class MindReadingProtocol(Protocol):
    unit = "people"
    usual_models = MODELS
    measure = "the share of final answers that are the target colour"
    outcome_words = {"target_share": measure}  # noqa: RUF012
    test = (
        "Each model gives each person a chance of answering with the target colour. The number "
        "who do is tested against the exact (Poisson-binomial) distribution that follows."
    )
    incomplete = "Gave no final answer"
    layouts = (export.LAYOUT,)
    largest = MAX_SAMPLE
    settings: MindReadingSettings

    def __init__(self, settings: MindReadingSettings, plan: Plan) -> None:
        super().__init__(settings, plan)
        self.sequences = [one for listed in settings.conditions.values() for one in listed]
        self.curve = cache(lambda signals, model: target_curve(signals, model, **plan.learner))

    def list_cells(self) -> list[str]:
        return [name.lower() for name, listed in self.settings.conditions.items() for _ in listed]

    def variant(self) -> dict[str, Any]:
        return self.plan.learner

    def describe(self) -> str:
        return (
            "Each participant guesses a scripted sender's next signal, red or blue, round by "
            "round, and then names the sender's colour (Guilbeault, Caplan and Yang, 2026). "
            f"People are assigned evenly to {len(self.sequences)} sequences of signals, in the "
            f"conditions {', '.join(self.settings.conditions)}."
        )

    def citations(self) -> list[str]:
        return [THRESHOLD]

    def participants(self, size: int) -> int:
        return size

    def game_pay(self, model: str) -> float:
        settings, pay = self.settings, []
        for signals in self.sequences:
            *guesses, final = self.curve(signals, model)
            right = sum(p if s == "R" else 1 - p for p, s in zip(guesses, signals, strict=True))
            wrong = len(signals) - right
            rounds = float(settings.reward) * right - float(settings.penalty) * wrong
            pay.append(max(rounds, 0) + float(settings.final_bonus) * final)
        return float(np.mean(pay))

    def chances(self, model: str) -> Array:
        return np.array([self.curve(signals, model)[-1] for signals in self.sequences])

    def outcomes(self, model: str, treatment: str) -> Array:
        chance = self.chances(model)[np.array(self.cells) == treatment].mean()
        return np.asarray(np.arange(GRAIN) < chance * GRAIN, float)

    def alike(self, one: str, other: str) -> bool:
        return bool(np.allclose(self.chances(one), self.chances(other), rtol=0, atol=1e-9))

    def p_value(self, units: pd.DataFrame, model: str) -> float:
        people = units[f"expected_{model}"].value_counts()
        return exact_test(int(units["hits"].sum()), people, people.index)

    def rejection_rate(self, true: str, tested: str, size: int) -> float:
        people = self.allocation(size)
        rejected = exact_p_values(people, self.chances(tested)) < self.plan.alpha
        return min(1.0, float(total_chances(people, self.chances(true))[rejected].sum()))

    def predict(self, model: str, size: int) -> dict[str, Any]:
        curves = {signals: self.curve(signals, model) for signals in self.sequences}
        return self._share(model, size, np.full(self.step, True)) | {"by_round": curves}

    def bands(self, size: int) -> Bands:
        names = list(self.settings.conditions)
        parts = [np.array(self.cells) == name.lower() for name in names]
        parts.append(np.full(self.step, True))
        models = {
            model: pd.DataFrame([self._share(model, size, part) for part in parts]).to_dict("list")
            for model in self.models
        }
        title, x = "Share answering with the target colour", [*names, "All"]
        return {"target_share": {"title": title, "x_label": "Condition", "x": x, "models": models}}

    def _share(self, model: str, size: int, cells: Array) -> dict[str, Any]:
        people, chances = np.array(self.allocation(size))[cells], self.chances(model)[cells]
        ends = np.searchsorted(total_chances(people, chances).cumsum(), RANGE)
        low, high = ends / people.sum() if people.sum() else (np.nan, np.nan)
        return {"mean": chances.mean(), "low": low, "high": high}

    def observe(
        self, tables: Sequence[Table], excluded: set[tuple[str, str]], frozen: dict[str, Any]
    ) -> Observed:
        guesses = read_guesses([table for table in tables if table.layout == export.LAYOUT])
        guesses = guesses.assign(
            hit=guesses["on_target"], tested=guesses["round"] > guesses["signals"].map(len)
        )
        finished = guesses.groupby(PERSON)["tested"].transform("any")
        unfinished = len(guesses[~finished].drop_duplicates(PERSON))
        guesses = guesses[finished & without(guesses, excluded)].copy()
        for model in self.models:
            known = frozen["predictions"][model]["by_round"]  # a deviation may bring other signals
            guesses[f"chance_{model}"] = [
                (known.get(signals) or self.curve(signals, model))[number - 1]
                for signals, number in zip(guesses["signals"], guesses["round"], strict=True)
            ]
        keys = [guesses[name] for name in PERSON] + [guesses["condition"].str.lower()]
        units = score(guesses, self.models).groupby(keys).sum().reset_index()
        units = units.rename(columns={"condition": "treatment"})
        return Observed(units.assign(outcome=units["hits"]), unfinished)
