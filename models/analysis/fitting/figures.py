"""How well a fitted model's chances match what people did."""

import pandas as pd

from models.analysis.style import INK, OBSERVED, Figure, legend, panels, series

FEWEST_CHOICES = 20  # for a point


def draw_by_round(table: pd.DataFrame, figure: Figure) -> None:
    kinds = table[table["choices"] >= min(FEWEST_CHOICES, table["choices"].max())]
    groups = kinds.groupby("answer", sort=False)
    row = panels(figure, (11, 4.8), len(groups), sharey=True)
    for axes, (kind, own) in zip(row, groups, strict=True):
        axes.plot(own["round"], own["observed"], **OBSERVED, ms=3, label="People")
        axes.plot(own["round"], own["predicted"], **series(1, marker=None), label="Model")
        axes.set(title=kind, xlabel="Round", ylim=(0, 1))
    row[0].set_ylabel("Share of answers")
    legend(figure, row[0])


def draw_calibration(table: pd.DataFrame, figure: Figure) -> None:
    groups = table.groupby("answer", sort=False)
    row = panels(figure, (11, 4.8), len(groups), sharey=True)
    for axes, (kind, own) in zip(row, groups, strict=True):
        axes.plot([0, 1], [0, 1], color=INK, lw=0.8)
        axes.vlines(own["predicted"], own["observed_low"], own["observed_high"], series(0)["color"])
        axes.plot(own["predicted"], own["observed"], **series(0, linestyle="none"))
        axes.set(title=kind, xlabel="The model's chance", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    row[0].set_ylabel("Share of answers")
