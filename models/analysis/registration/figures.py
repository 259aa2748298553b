"""The power curve, the predicted bands, and the verdict."""

from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from models.analysis.registration.protocol import Array, Bands
from models.analysis.style import INK, LABELS, OBSERVED, SHADE, look, series

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_CHARTS = 8
MAX_LINES = 30


def label(model: str) -> str:
    return LABELS.get(model, model.replace("_", " ").capitalize())


def draw_power(curve: pd.DataFrame, unit: str, size: int, wanted: float, figure: Figure) -> None:
    figure.set_size_inches(9, 5.2)
    axes = figure.subplots()
    for index, aim in enumerate(curve.columns[2:]):
        axes.plot(curve["sample"], curve[aim], **series(index), ms=4, label=f"To {aim}")
    axes.axhline(wanted, color=INK, linewidth=0.8)
    axes.axvline(size, color=INK, linewidth=0.8)
    axes.annotate(f"{size:,} {unit}", (size, 0.03), (6, 0), textcoords="offset points")
    axes.set(xlabel=unit.capitalize(), ylabel="Power", ylim=(0, 1.02), xlim=(0, None))
    axes.locator_params(axis="x", integer=True)
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=2)


def draw_verdict(tests: pd.DataFrame, measure: str, figure: Figure) -> None:
    figure.set_size_inches(10, 2.2 + 0.55 * len(tests))
    axes = figure.subplots()
    seen = tests["observed"].iloc[0]
    axes.axvline(seen, color=INK, linewidth=2, label=f"Observed: {seen:.1%}")
    for index, row in enumerate(tests.to_dict("records")):
        style = look(row["model"], tests["model"], label=None)
        if row["verdict"] == "favoured":
            axes.axhspan(index - 0.5, index + 0.5, color=SHADE, zorder=0)
        axes.plot([seen, row["predicted"]], [index] * 2, color=style["color"])
        axes.plot(row["predicted"], index, **style, markersize=11, clip_on=False, zorder=3)
        words = row["verdict"].capitalize()
        if not np.isnan(p := row["p_value"]):
            words += ", P < 0.001" if p < 0.001 else f", P = {p:.3f}"
        axes.text(1.03, index, words, va="center", transform=axes.get_yaxis_transform())
    axes.set_yticks(range(len(tests)), map(label, tests["model"]))
    axes.set(ylim=(len(tests) - 0.5, -0.5), xlabel=measure.capitalize())
    axes.locator_params(axis="x", steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(lambda x, _: f"{100 * x:.3g}%")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    figure.legend(loc="outside lower center")


def draw_bands(bands: Bands, observed: dict[str, Array], figure: Figure) -> None:
    """`observed` has a row for each unit. Bands would hide each other, so each has a panel."""
    charts = list(bands.items())[:MAX_CHARTS]
    if isinstance(charts[0][1]["x"][0], str):
        _draw_points(charts[0][1], observed.get(charts[0][0]), figure)
        return
    figure.set_size_inches(12, 1.2 + 3 * len(charts))
    rows = figure.subfigures(len(charts), 1, squeeze=False).ravel()
    for row, (key, chart) in zip(rows, charts, strict=True):
        row.suptitle(chart["title"], x=0.01, ha="left", fontsize=13)
        panels = row.subplots(1, len(chart["models"]), sharey=True, squeeze=False).ravel()
        for axes, (model, band) in zip(panels, chart["models"].items(), strict=True):
            _draw_panel(
                axes, chart["x"], band, observed.get(key), look(model, chart["models"])["color"]
            )
            axes.set(title=label(model), xlabel=chart["x_label"])
        if not key.startswith("accuracy"):
            panels[0].set_ylim(0, 1.02)
            panels[0].yaxis.set_major_formatter("{x:.0%}")


def _draw_panel(axes: Axes, x: list[float], band: Any, units: Array | None, color: str) -> None:
    mean, low, high = (np.array(band[part], float) for part in ("mean", "low", "high"))
    axes.fill_between(x, low, high, color=color, alpha=0.22, linewidth=0)
    axes.plot(x, mean, color=color, linewidth=2, linestyle="--")
    if units is not None:
        axes.plot(x, units[:MAX_LINES].T, color=INK, linewidth=0.6, alpha=0.3)
        axes.plot(x, pd.DataFrame(units).mean(), color=INK, linewidth=2)
    axes.grid(axis="y")


def _draw_points(chart: dict[str, Any], units: Array | None, figure: Figure) -> None:
    figure.set_size_inches(11, 5.2)
    axes, x = figure.subplots(), np.arange(len(chart["x"]))
    lanes = np.linspace(-0.3, 0.3, len(chart["models"]) + 2)[1:-1] * 1.3
    axes.axvspan(x[-1] - 0.5, x[-1] + 0.5, color=SHADE, zorder=0)
    for index, (model, band) in enumerate(chart["models"].items()):
        mean, low, high = (np.array(band[part], float) for part in ("mean", "low", "high"))
        style: dict[str, Any] = look(model, chart["models"], linestyle="none", label=label(model))
        axes.vlines(x + lanes[index], low, high, style["color"], linewidth=9, alpha=0.3)
        axes.plot(x + lanes[index], mean, **style, markersize=7)
    if units is not None:
        shares = pd.DataFrame(units).mean()
        axes.hlines(shares, x - 0.38, x + 0.38, OBSERVED["color"], linewidth=2, label="Observed")
    every = ceil(len(x) / 12)
    axes.set_xticks(x[::-every], chart["x"][::-every])
    axes.set(xlabel=chart["x_label"], ylabel=chart["title"], xlim=(-0.5, x[-1] + 0.5))
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=6)
