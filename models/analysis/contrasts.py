"""Differences between treatments, where each network, game or person is one observation."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from models.analysis import t_tests
from models.analysis.style import INK, Figure, panels, series

DIFFER, UNSHOWN, UNTESTED = "they differ", "no difference shown", "not tested"
METHOD = (
    "Each difference is a less b, by Welch's t test. With several, P values and intervals are "
    "corrected for their number, by Bonferroni's method. A test takes two in each treatment."
)
Arms = Mapping[str, Any]  # each treatment's outcomes


def contrasts(arms: Arms, outcome: str, alpha: float) -> pd.DataFrame:
    """A row for each pair of treatments."""
    values: Any = {name: pd.Series(arm, dtype=float).dropna() for name, arm in arms.items()}
    pairs, rows = list(combinations(values, 2)), []
    for a, b in pairs:
        one, other = values[a].to_numpy(), values[b].to_numpy()
        p_value = np.minimum(len(pairs) * t_tests.welch(one, other), 1).item()
        gap = values[a].mean() - values[b].mean()
        reach = t_tests.welch_margin(one, other, alpha / len(pairs))
        rows.append(
            {"a": a, "b": b, "outcome": outcome, "n_a": len(one), "n_b": len(other)}
            | {"mean_a": values[a].mean(), "mean_b": values[b].mean(), "difference": gap}
            | {"low": gap - reach, "high": gap + reach, "p_value": p_value}
            | {"verdict": UNTESTED if np.isnan(p_value) else DIFFER if p_value < alpha else UNSHOWN}
        )
    return pd.DataFrame(rows)


def in_words(table: pd.DataFrame, unit: str, alpha: float) -> str:
    sentences = []
    rows: Any = table.to_dict("records")
    for row in rows:
        outcome, pair = row["outcome"].replace("_", " ").capitalize(), "{a} against {b}"
        if row["verdict"] == UNTESTED:
            text = f"{outcome}, {pair}: too few {unit} to test."
        else:
            text = f"{outcome}, {pair}: {{verdict}}, {{mean_a:.2f}} against {{mean_b:.2f}} "
            text += (
                f"(difference {{difference:.2f}}, {1 - alpha:.0%} CI {{low:.2f}} to {{high:.2f}})."
            )
        sentences.append(text.format(**row))
    return " ".join(sentences)


def draw_arms(arms: Arms, outcome: str, figure: Figure) -> None:
    (axes,) = panels(figure, (9, 1.8 + 0.7 * len(arms)))
    for index, arm in enumerate(arms.values()):
        values = pd.Series(arm, dtype=float)
        lanes = index + np.linspace(-0.25, 0.25, len(values) + 2)[1:-1]
        axes.plot(values, lanes, **series(index, linestyle="none"), alpha=0.8)
        axes.vlines(values.mean(), index - 0.35, index + 0.35, INK, lw=2.5)
    axes.set_yticks(range(len(arms)), list(arms))
    axes.set(xlabel=outcome.replace("_", " ").capitalize(), ylim=(len(arms) - 0.5, -0.5))
    axes.grid(axis="x")
