"""Sets people's answers beside the models' predictions."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from models.analysis.mind_reading.reading import CELL
from models.analysis.pooling import PERSON
from models.analysis.proportions import exact_test, two_sample_test, with_intervals
from models.shares import ALPHA
from models.simulation.exact import MODELS, target_curve

COUNTS = ["participants", "chose_target"]


def learning_curves(guesses: pd.DataFrame, learner: Mapping[str, Any]) -> pd.DataFrame:
    """A row per cell and round: people's share on target, and a column for each model."""
    curves = _count(guesses, [*CELL, "round"])
    for model in MODELS:
        predicted = {
            signals: target_curve(signals, model, **learner)
            for signals in curves["signals"].unique()
        }
        steps = zip(curves["signals"], curves["round"], strict=True)
        curves[model] = [predicted[signals][number - 1] for signals, number in steps]
    return curves.assign(final=curves["round"] > curves["signals"].map(len))


def by_sequence(answers: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """A row per cell: the final answers, and a column for each model."""
    return _count(answers, CELL).merge(curves.loc[curves["final"], [*CELL, *MODELS]], on=CELL)


def by_condition(cells: pd.DataFrame) -> pd.DataFrame:
    """The same for each condition. A prediction is the mean over the people who took part."""
    expected = cells[list(MODELS)].mul(cells["participants"], axis=0)
    sums = cells[COUNTS].join(expected).groupby(cells["condition"], sort=False).sum()
    predicted = sums[list(MODELS)].div(sums["participants"], axis=0)
    return _with_shares(sums[COUNTS]).join(predicted).reset_index()


def overall(cells: pd.DataFrame) -> pd.DataFrame:
    return by_condition(cells.assign(condition="All"))


def verdicts(cells: pd.DataFrame) -> pd.DataFrame:
    """A row per model: its prediction for these cells together, its errors and its tests."""
    total, conditions = overall(cells).iloc[0], by_condition(cells)
    hits, trials = int(total["chose_target"]), int(total["participants"])
    rows = []
    for model in MODELS:
        p_value = exact_test(hits, cells["participants"], cells[model])
        rows.append(
            {
                "model": model,
                "p_target": total[model],
                "error": total[model] - total["share"],
                "mean_abs_error": (conditions[model] - conditions["share"]).abs().mean(),
                "p_value": p_value,
                "rejected": p_value < ALPHA,
                "p_value_two_sample": two_sample_test(hits, trials, total[model]),
            }
        )
    return pd.DataFrame(rows)


def verdicts_by_condition(cells: pd.DataFrame) -> pd.DataFrame:
    parts = {name: verdicts(own) for name, own in cells.groupby("condition", sort=False)}
    table = pd.concat(parts, names=["condition"]).reset_index(level="condition")
    return table.drop(columns="mean_abs_error")


def exclusions(answers: pd.DataFrame, guesses: pd.DataFrame) -> dict[str, int]:
    """How many games each reason concerns. One game can have several."""
    return {
        "failed_attention": int(answers["inattentive"].sum()),
        "repeats": int(answers["repeat"].sum()),
        "flagged": int(answers["flagged"].sum()),
        "no_final_answer": len(guesses.drop_duplicates(PERSON)) - len(answers),
    }


def after_exclusions(answers: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """A row per sample, each stricter than the last, with every model's P value."""
    samples = {"everyone who answered": answers}
    for name, mark in [
        ("without failed attention", "inattentive"),
        ("also without repeats", "repeat"),
        ("also without flags", "flagged"),
    ]:
        samples[name] = answers = answers[~answers[mark]]
    rows = []
    for name, sample in samples.items():
        row: dict[Any, Any] = {"sample": name, **dict.fromkeys(COUNTS, 0)}
        if len(sample):
            cells = by_sequence(sample, curves)
            row |= overall(cells).iloc[0][[*COUNTS, "share"]].to_dict()
            row |= verdicts(cells).set_index("model")["p_value"].add_prefix("p_value_").to_dict()
        rows.append(row)
    return pd.DataFrame(rows)


def _count(guesses: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    counts = guesses.groupby(key).agg(
        participants=("on_target", "size"), chose_target=("on_target", "sum")
    )
    # Padded, so that condition 8 comes before condition 16.
    return (
        _with_shares(counts)
        .reset_index()
        .sort_values("condition", kind="stable", key=lambda names: names.map(_padded))
    )


def _padded(name: str) -> str:
    return name.zfill(20) if name.isdigit() else name


def _with_shares(counts: pd.DataFrame) -> pd.DataFrame:
    return counts.join(with_intervals(counts["chose_target"], counts["participants"]))
