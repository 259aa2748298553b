"""A simulated sweep as a report: its tidy table, and a figure for each measure."""

import math
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from models.analysis.results import Results
from models.analysis.style import series
from models.simulation.sweep import Row, Sweep, groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_PANELS = 24
COLUMNS = 3


def sweep_results(sweep: Sweep) -> Results:
    results = Results(sweep.title, "simulation", "Simulated players, not people.", {}, sweep.notes)
    for measure, label in sweep.measures.items():
        text = "Bands and bars are 95% intervals for the error of simulation."
        results.add_figure(measure, partial(_draw, sweep, measure), f"{label} (simulated)", text)
    text = "A row for each combination. Columns ending _low and _high bound a 95% interval."
    results.add_table("sweep", pd.DataFrame(sweep.rows), "Results", text)
    for name, rows in sweep.tables.items():
        results.add_table(name, pd.DataFrame(rows), _words(name).capitalize(), "")
    return results


def _draw(sweep: Sweep, measure: str, figure: Figure) -> None:
    """The number with most values runs across, the first other setting tells lines apart."""
    across = max(sweep.varied or ["model"], key=partial(_fitness_for_axis, sweep.rows))
    others = [name for name in sweep.varied if name != across]
    by_line, by_panel = others[:1], others[1:]
    panels = list(groups(sweep.rows, by_panel).items())
    if len(panels) > MAX_PANELS:
        figure.supxlabel(f"The first {MAX_PANELS} of {len(panels)} panels; the table has all")
        panels = panels[:MAX_PANELS]
    columns = min(len(panels), COLUMNS)
    height = math.ceil(len(panels) / columns)
    figure.set_size_inches(3.5 + 3.3 * columns, 1 + 3.4 * height)
    grid = figure.subplots(height, columns, sharey=True, squeeze=False)
    for axes, (key, rows) in zip(grid.flat, panels, strict=False):
        for index, (line, points) in enumerate(groups(rows, by_line).items()):
            _line(axes, points, across, measure, label=_label(by_line, line), **series(index))
        axes.set(title=_label(by_panel, key), xlabel=_words(across))
        axes.grid(axis="y")
        if isinstance(rows[0][across], int):
            axes.locator_params(axis="x", integer=True)
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    for axes in grid[:, 0]:
        axes.set_ylabel(_words(measure))
    if by_line:
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")


def _fitness_for_axis(rows: list[Row], name: str) -> tuple[bool, int]:
    return not isinstance(rows[0][name], str), len(groups(rows, [name]))


def _line(axes: Axes, rows: list[Row], across: str, measure: str, **style: Any) -> None:
    named = isinstance(rows[0][across], str) or len(rows) == 1
    table = pd.DataFrame(rows if named else sorted(rows, key=lambda row: row[across]))
    low, high = table[f"{measure}_low"], table[f"{measure}_high"]
    if named:
        axes.vlines(table[across], low, high, color=style["color"])
        axes.margins(x=0.15)
        style["linestyle"] = "none"
    else:
        axes.fill_between(table[across], low, high, color=style["color"], alpha=0.2, linewidth=0)
    axes.plot(table[across], table[measure], markersize=5, **style)


def _label(names: list[str], key: tuple[Any, ...]) -> str:
    pairs = zip(names, key, strict=True)
    return ", ".join(x if name == "model" else f"{_words(name)} {x}" for name, x in pairs)


def _words(name: str) -> str:
    return name.replace("_", " ")
