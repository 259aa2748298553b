"""Figures of people's choices against the models'."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from models.analysis.style import INK, LABELS, OBSERVED, series

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FEWEST = 20  # choices behind a point on a curve, unless no round has that many
TITLES = {
    "accuracy": "Accuracy when committed",
    "mean_probability": "Mean probability, same choices",
    "log_loss": "Log loss, same choices (lower is better)",
}


def look(model: str, models: Any = (), **changes: Any) -> dict[str, Any]:
    """A model keeps its colour and marker in every figure."""
    known = list(dict.fromkeys([*LABELS, *models]))
    return series(known.index(model)) | {"label": LABELS.get(model, model)} | changes


def legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=7, columnspacing=1)


def draw_scores(scores: pd.DataFrame, figure: Figure) -> None:
    figure.set_size_inches(13, 2 + 0.5 * len(scores))
    panels = figure.subplots(1, len(TITLES), sharey=True)
    for axes, (measure, title) in zip(panels, TITLES.items(), strict=True):
        for place, (_, row) in enumerate(scores.iterrows()):
            style = look(row["model"], scores["model"])
            axes.hlines(place, row[f"{measure}_low"], row[f"{measure}_high"], style["color"], lw=2)
            axes.plot(row[measure], place, **style, markersize=9)
        axes.set_title(title)
        axes.grid(axis="x")
        axes.locator_params(axis="x", nbins=5)
    names = [LABELS.get(model, model) for model in scores["model"]]
    panels[0].set_yticks(range(len(scores)), names)
    panels[0].set_ylim(len(scores) - 0.5, -0.5)


def draw_by_round(table: pd.DataFrame, figure: Figure) -> None:
    enough = min(FEWEST, table["choices"].max() / 2)
    table = table.assign(accuracy=table["accuracy"].where(table["committed"] >= enough))
    measures = ["accuracy", "mean_probability"]
    for axes in _curves(table[table["choices"] >= enough], "round", "Round", measures, figure):
        axes.set_ylim(0, 1.02)


def draw_by_memory(table: pd.DataFrame, figure: Figure) -> None:
    _curves(table, "memory", "Memory size", list(TITLES), figure)


def _curves(table: pd.DataFrame, x: str, label: str, measures: list[str], figure: Figure) -> Any:
    figure.set_size_inches(13, 5)
    panels = figure.subplots(1, len(measures), sharex=True)
    for axes, measure in zip(panels, measures, strict=True):
        for model, rows in table.groupby("model", sort=False):
            style = look(str(model), table["model"].unique())
            axes.plot(rows[x], rows[measure], **style, ms=5, markevery=max(1, len(rows) // 12))
        axes.set(xlabel=label, title=TITLES[measure])
        axes.locator_params(axis="x", integer=True)
        axes.grid(axis="y")
    legend(figure, panels[0])
    return panels


def draw_threshold(curve: pd.DataFrame, sweep: pd.DataFrame, count: int, figure: Figure) -> None:
    figure.set_size_inches(13, 5)
    left, right = figure.subplots(1, 2)
    x, memory = curve["rounds_since"], int(sweep["threshold"].max())
    left.fill_between(x, curve["share_low"], curve["share_high"], color=INK, alpha=0.1, lw=0)
    left.plot(x, curve["share"], **OBSERVED | {"linestyle": "none"}, ms=4)
    for index, side in enumerate([curve[x.between(0, memory)], curve[x.between(-memory, -1)]]):
        if len(side) > 1:
            line = np.polynomial.Polynomial.fit(side["rounds_since"], side["share"], 1)
            left.plot(*line.linspace(2), color=series(index)["color"], lw=3)
    left.axvline(-0.5, color=INK, lw=0.8, linestyle=":")
    left.set(ylim=(0, 1.02), title="Share of meetings with a match")
    left.set_xlabel(f"Rounds since a name first had {count} of {memory} places in memory")
    left.yaxis.set_major_formatter("{x:.0%}")

    right.axhline(0, color=INK, lw=0.8)
    right.axvspan(count - 0.4, count + 0.4, color=series(0)["color"], alpha=0.15, lw=0)
    right.vlines(sweep["threshold"], -sweep["change_low"], -sweep["change_high"], INK)
    right.plot(sweep["threshold"], -sweep["change"], **OBSERVED)
    right.set(title="Fall in slope, per round", xlabel="Threshold (shaded: tolerance principle)")
    right.locator_params(axis="x", integer=True)


def draw_early_use(table: pd.DataFrame, figure: Figure) -> None:
    figure.set_size_inches(8, 6)
    axes = figure.subplots()
    axes.plot([0, 1], [1, 1], **look("optimize", marker=""))
    axes.plot([0, 1], [0, 1], **look("luce", marker=""), lw=2)
    area = 20 + 400 * table["choices"] / table["choices"].max()
    axes.scatter(table["share_of_memory"], table["share_of_use"], area, INK, label="Observed")
    axes.set(xlabel="The leading name's share of memory", ylabel="How often it is said")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:.0%}")
    legend(figure, axes)
