"""Each model's exact chance of guessing and answering the target colour."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from coordlab.commands.predict import Prediction
from coordlab.options import Names
from coordlab.output import progress_bar
from models.errors import InputError
from models.learners.mixtures import plain_model
from models.sequences import parse_sequence
from models.simulation.exact import MODELS, target_curve

from .settings import MindReadingSettings

CELL = ["condition", "number", "sequence"]  # a sequence's number is within its condition


def predict(
    settings: MindReadingSettings,
    sequences: Names,
    models: Names,
    learner: Mapping[str, Any],
    by_round: bool,
) -> Prediction:
    conditions = settings.conditions if sequences is None else {"given": _parsed(sequences)}
    rounds = _curves(conditions, _model_names(models or MODELS), learner)
    answers = rounds[rounds["final"]].drop(columns=["round", "final"]).reset_index(drop=True)

    # People are assigned evenly to sequences, so each sequence has the same weight in a mean.
    by_sequence = _column_per_model(answers, CELL)
    by_condition = by_sequence.groupby("condition", sort=False).mean()
    overall = by_sequence.mean()
    summary = {
        "p_target": overall.to_dict(),
        "by_condition": _records(by_condition),
        "by_sequence": _records(by_sequence),
    }
    shown = {}
    if by_round:
        guesses = _column_per_model(rounds[~rounds["final"]], ["condition", "number", "round"])
        summary["by_round"] = _records(guesses)
        shown["Chance of guessing the target, by round"] = guesses.reset_index()
    shown["Chance that the final answer is the target"] = by_sequence.reset_index()
    if len(by_condition) > 1:
        shown["By condition"] = by_condition.reset_index()
    if len(by_sequence) > 1:
        shown["Overall"] = overall.to_frame().T
    return Prediction(rounds if by_round else answers, summary, shown)


def _curves(
    conditions: Mapping[str, list[str]], models: list[str], learner: Mapping[str, Any]
) -> pd.DataFrame:
    jobs = [
        (condition, number, sequence, model)
        for condition, listed in conditions.items()
        for number, sequence in enumerate(listed, 1)
        for model in models
    ]
    rows = []
    with progress_bar("Predicting", len(jobs)) as advance:
        for job in jobs:
            curve = target_curve(*job[2:], **learner)
            rows += [(*job, n, n == len(curve), chance) for n, chance in enumerate(curve, 1)]
            advance()
    return pd.DataFrame(rows, columns=[*CELL, "model", "round", "final", "p_target"])


def _parsed(sequences: str | Sequence[str]) -> list[str]:
    if not (typed := [sequences] if isinstance(sequences, str) else list(sequences)):
        raise InputError("give at least one sequence")
    return list(map(parse_sequence, typed))


def _model_names(models: str | Sequence[str]) -> list[str]:
    typed = models.replace(",", " ").split() if isinstance(models, str) else models
    if not typed:
        raise InputError("give at least one model")
    return list(dict.fromkeys(map(plain_model, typed)))


def _column_per_model(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    models = table.set_index(keys).groupby("model", sort=False)["p_target"]
    return pd.DataFrame(dict(list(models)))


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    keys = table.index.to_frame().to_dict("records")
    return [key | {"p_target": p} for key, p in zip(keys, table.to_dict("records"), strict=True)]
