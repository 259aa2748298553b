"""The figures that only the reproduction has."""

import numpy as np
import pandas as pd

from models.analysis.reproduction.colors import PEOPLE
from models.analysis.style import INK, SHADE, Figure, legend, look, panels, series


def draw_tipping(curves: pd.DataFrame, figure: Figure) -> None:
    sizes = curves.groupby("players")
    row = panels(figure, (13, 5), len(sizes), sharey=True)
    for axes, (players, own) in zip(row, sizes, strict=True):
        axes.axvspan(0.2, 0.25, color="#d3d7de", lw=0, label="Where people tipped")
        for model, rows in own.groupby("model", sort=False):
            axes.plot(rows["realised_share"], rows["adoption"], **look(str(model)), ms=5)
        axes.set(title=f"{players} players", xlabel="Confederates' share of seats")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:.0%}")
    row[0].set_ylabel("Saying the new name in round 75")
    legend(figure, row[0])


def draw_flip_times(times: pd.DataFrame, figure: Figure) -> None:
    row = panels(figure, (13, 5.5), 2, sharey=True)
    for axes, (counted, own) in zip(row, times.groupby("counted", sort=False), strict=True):
        trials = own.drop_duplicates("network")
        x, models = np.arange(len(trials)), own.groupby("model", sort=False)
        for lane, (model, rows) in zip(np.linspace(-0.27, 0.27, len(models)), models, strict=True):
            style = look(str(model), linestyle="none")
            axes.errorbar(x + lane, rows["mean_round"], rows["sd"], **style)
        axes.hlines(trials["observed"], x - 0.4, x + 0.4, INK, lw=3, label="Observed")
        labels = "{0.confederates} of {0.players}\n{0.network}".format
        axes.set_xticks(x, list(map(labels, trials.itertuples())), fontsize=9)
        axes.set_title(f"Confederates counted {counted}")
    row[0].set(ylabel="Round in which the trial's peak is reached", ylim=(0, None))
    legend(figure, row[0])


def draw_whole_networks(means: pd.DataFrame, figure: Figure) -> None:
    titles = {"leading_share": "Leading name's share", "matching": "Matching", "flipped": "Flipped"}
    row = panels(figure, (13, 6), len(titles), sharey=True)
    means = means[~means["topology"].str.startswith("all")]
    kinds, models = sorted(means["topology"].unique()), means["model"].unique()[1:]
    y, table = np.arange(len(kinds)), means.set_index(["model", "topology"]).sort_index()
    for axes, (measure, title) in zip(row, titles.items(), strict=True):
        axes.barh(y[::2], 1.06, 1, -0.03, color=SHADE, zorder=0)
        axes.vlines(table[measure].loc["people"], y - 0.45, y + 0.45, INK, lw=3, label="People")
        for lane, model in zip(np.linspace(-0.35, 0.35, len(models)), models, strict=True):
            axes.plot(table[measure].loc[model], y + lane, **look(model, linestyle="none"), ms=8)
        axes.set(title=title, xlim=(-0.03, 1.03), ylim=(len(kinds) - 0.5, -0.5))
    row[0].set_yticks(y, [kind.capitalize() for kind in kinds])
    legend(figure, row[0])


def draw_colors(table: pd.DataFrame, figure: Figure) -> None:
    (axes,) = panels(figure, (10, 5))
    order = table.groupby("model")["accuracy"].mean().sort_values().index
    y = np.arange(len(order))
    axes.barh(y[::2], 10, 1, color=SHADE, zorder=0)
    axes.axvline(PEOPLE, color=INK, label="People, as published")
    for index, (network, rows) in enumerate(table.groupby("network")):
        rows = rows.set_index("model").loc[order]
        error = (rows["accuracy_high"] - rows["accuracy_low"]) / 2
        style = series(index, linestyle="none", label=f"{network} network".capitalize())
        axes.errorbar(rows["accuracy"], y + 0.15 - 0.3 * index, xerr=error, **style, ms=8)
    axes.set_yticks(y, order)
    axes.set(xlim=(5, 10), xlabel="Right positions of 10, after 225 seconds")
    legend(figure, axes)
