"""The final answers against the models, and the learning curves."""

from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from models.analysis.mind_reading.reading import CELL
from models.analysis.style import LABELS, OBSERVED, SHADE, series
from models.simulation.exact import MODELS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PANELS = 24
COLUMNS = 3


def draw_answers(rows: pd.DataFrame, figure: Figure) -> None:
    """The first row is all conditions together."""
    figure.set_size_inches(10, 2.2 + 0.8 * len(rows))
    axes = figure.subplots()
    y = np.arange(len(rows))
    lanes = np.linspace(-0.3, 0.3, len(MODELS) + 1)  # so that no marker hides another
    axes.axhspan(-0.5, 0.5, color=SHADE, zorder=0)
    for line in y[1:]:
        axes.axhline(line - 0.5, color="#b8bdc7", linewidth=0.6)
    axes.barh(y, rows["high"] - rows["low"], 0.84, rows["low"], color=OBSERVED["color"], alpha=0.09)
    marks: dict[str, Any] = {"linestyle": "none", "markersize": 8, "clip_on": False, "zorder": 3}
    observed = axes.errorbar(
        rows["share"],
        y + lanes[0],
        xerr=[rows["share"] - rows["low"], rows["high"] - rows["share"]],
        capsize=4,
        **OBSERVED | marks,
    )
    predicted = [
        axes.plot(rows[model], y + lanes[index + 1], **series(index) | marks)[0]
        for index, model in enumerate(MODELS)
    ]
    people = zip(rows["condition"], rows["participants"], strict=True)
    axes.set_yticks(y, [f"{name}\nn = {count:,}" for name, count in people])
    lowest = min(0.5, rows[["low", *MODELS]].to_numpy().min() - 0.02)
    axes.set(xlim=(max(0, lowest), 1.01), ylim=(len(rows) - 0.5, -0.5), ylabel="Condition")
    axes.set_xlabel("Share whose final answer is the target colour")
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.tick_params(axis="y", length=0)
    _legend(figure, [observed, *predicted])


def draw_curves(curves: pd.DataFrame, figure: Figure) -> None:
    cells = [cell for _, cell in curves.groupby(CELL, sort=False)][:MAX_PANELS]
    columns = min(COLUMNS, len(cells))
    rows = ceil(len(cells) / columns)
    figure.set_size_inches(12, 1.8 + 2.3 * rows + (len(cells) < COLUMNS))
    for place, cell in enumerate(cells, 1):
        axes = figure.add_subplot(rows, columns, place)
        condition, sequence, signals = cell.iloc[0][CELL]
        people = cell["participants"].max()
        rounds, final = cell["round"], len(signals) + 1
        axes.axvspan(final - 0.5, final + 0.5, color=SHADE, zorder=0)
        band = axes.fill_between(
            rounds, cell["low"], cell["high"], color=OBSERVED["color"], alpha=0.13, linewidth=0
        )
        predicted = [
            axes.plot(rounds, cell[model], **series(index), lw=1.1, ms=5, markevery=[-1])[0]
            for index, model in enumerate(MODELS)
        ]
        (observed,) = axes.plot(rounds, cell["share"], **OBSERVED, lw=2, ms=3.5)
        other = [number for number, signal in enumerate(signals, 1) if signal == "B"]
        (ticks,) = axes.plot(other, [-0.05] * len(other), "|", color=OBSERVED["color"], mew=2)
        step = 4 * ceil(final / 25)
        numbered = [1, *range(step, final - step + 2, step)]
        axes.set_xticks([*numbered, final], [*map(str, numbered), "Final"])
        axes.set_yticks(
            [0, 0.5, 1], ["0%", "50%", "100%"] if place % columns == 1 % columns else []
        )
        axes.set(xlim=(0.5, final + 0.5), ylim=(-0.11, 1.05))
        axes.set_title(f"Condition {condition}, sequence {sequence}, n = {people:,}")
        axes.grid(axis="y")
        if place > len(cells) - columns:
            axes.set_xlabel("Round")
    figure.supylabel("Share guessing the target colour", fontsize=12)
    _legend(figure, [(band, observed), *predicted, ticks], "Other signal")


def _legend(figure: Figure, handles: list[Any], *more: str) -> None:
    labels = ["Observed, 95% CI", *(LABELS.get(model, model) for model in MODELS), *more]
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), columnspacing=1.2)
