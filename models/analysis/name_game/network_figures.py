"""Figures of whole networks: names spreading, and outcomes against the models' ranges."""

from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from models.analysis.name_game.model_figures import legend, look
from models.analysis.style import INK, OBSERVED, SHADE, series

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_NETWORKS = 24  # in one figure
COLUMNS = 4
NAMED = 3  # names in one panel
NEVER_AT = 1.1  # of the latest round drawn


def draw_convergence(curves: pd.DataFrame, networks: pd.DataFrame, figure: Figure) -> None:
    kinds = networks["mixing"].map(
        {"complete": "Fully mixed", "sparse": "Sparse", "unknown": "Mixing unknown"}
    )
    kinds += np.where(networks["confederates"] > 0, ", with confederates", "")
    figure.set_size_inches(13, 5)
    panels = figure.subplots(1, 2, sharey=True)
    titles = {"matched": "Share who match their partner", "leader_share": "Leading name's share"}
    for axes, (measure, title) in zip(panels, titles.items(), strict=True):
        for index, (kind, rows) in enumerate(curves.groupby(curves["network"].map(kinds))):
            wide = rows.pivot_table(measure, "round", "network", dropna=False)
            style, count = series(index) | {"marker": ""}, rows["network"].nunique()
            axes.plot(wide.iloc[:, :MAX_NETWORKS], color=style["color"], lw=0.7, alpha=0.25)
            mean = wide[2 * wide.count(axis=1) >= count].mean(axis=1)
            axes.plot(mean, **style, lw=3, label=f"{kind} ({count})")
        axes.set(title=title, xlabel="Round", ylim=(0, 1.02))
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.locator_params(axis="x", integer=True)
    legend(figure, panels[0])


def draw_name_shares(shares: pd.DataFrame, networks: pd.DataFrame, figure: Figure) -> None:
    shown = list(shares.groupby("network"))[:MAX_NETWORKS]
    columns = min(COLUMNS, len(shown))
    rows = ceil(len(shown) / columns)
    figure.set_size_inches(13, 1.2 + 2.3 * rows + 1.5 * (columns < 3))
    for place, (network, own) in enumerate(shown):
        axes = figure.add_subplot(rows, columns, place + 1)
        wide = own.pivot_table("share", "round", "name", fill_value=0)
        top = wide.sum().nlargest(NAMED).index
        colors = [series(index)["color"] for index in range(len(top))]
        axes.set_facecolor(SHADE)
        areas = axes.stackplot(wide.index, wide[top].T, colors=colors, edgecolor="white", lw=0.4)
        about: Any = networks.loc[str(network)]
        if not pd.isna(about["trigger_round"]):
            axes.axvline(about["trigger_round"], color=INK, linestyle="--")
        axes.legend(areas, [f"{name:.11}" for name in top], ncols=NAMED, **_NAMES)
        axes.set_title(f"{network:.24} (n = {about['people']})", pad=18)
        axes.set(ylim=(0, 1), xmargin=0, xlabel="Round" * (place >= len(shown) - columns))
        axes.set_yticks([0, 0.5, 1], [] if place % columns else ["0%", "50%", "100%"])
        axes.locator_params(axis="x", integer=True, nbins=5)


_NAMES: dict[str, Any] = {
    "loc": "lower left",
    "bbox_to_anchor": (0, 1),
    "fontsize": 10,
    **dict.fromkeys(["borderaxespad", "borderpad"], 0.1),
    **dict.fromkeys(["handlelength", "columnspacing"], 0.7),
    "handletextpad": 0.3,
}


def draw_predicted_convergence(table: pd.DataFrame, figure: Figure) -> None:
    """Beyond the last round simulated is drawn as never."""
    rounds = ["observed", "median", "low", "high"]
    table = table.astype(dict.fromkeys([*rounds, "watched"], float))
    latest = table[[*rounds, "watched"]].max().max()
    never = NEVER_AT * latest
    axes = _ranges(table.fillna(dict.fromkeys(rounds[1:], never)), figure)
    unseen = table.drop_duplicates("network").head(MAX_NETWORKS).reset_index()
    unseen = unseen[unseen["observed"].isna()]
    if len(unseen):
        marks: dict[str, Any] = {"color": INK, "mfc": "white", "ms": 9, "zorder": 4}
        axes.plot(unseen.index, unseen["watched"], "^", **marks, label="Not by this round")
    ticks = [tick for tick in axes.get_yticks() if 0 <= tick <= latest]
    axes.set_yticks([*ticks, never], [*(f"{tick:g}" for tick in ticks), "Later"])
    axes.set_ylabel("Round of convergence")
    legend(figure, axes)


def draw_predicted_flipping(table: pd.DataFrame, flips: pd.DataFrame, figure: Figure) -> None:
    about = flips.loc[table["network"]]
    share = about["confederate_share"].map("{:.0%}: ".format).to_numpy()
    axes = _ranges(table.assign(network=share + table["network"]), figure)
    axes.set(ylabel="Share saying the confederates' name at the end", ylim=(-0.03, 1.03))
    axes.set_xlabel("Confederates' share of seats: network")
    axes.yaxis.set_major_formatter("{x:.0%}")
    legend(figure, axes)


def _ranges(table: pd.DataFrame, figure: Figure) -> Axes:
    """A column per network, with a lane for each model and a bar across them for the data."""
    seen = table.drop_duplicates("network").head(MAX_NETWORKS)
    x, models = np.arange(len(seen)), table["model"].unique()
    figure.set_size_inches(13, 7)
    axes = figure.subplots()
    for column in x[::2]:
        axes.axvspan(column - 0.5, column + 0.5, color=SHADE, zorder=0, lw=0)
    for model, lane in zip(models, np.linspace(-0.45, 0.45, len(models) + 2)[1:-1], strict=True):
        rows, style = table[table["model"] == model].head(MAX_NETWORKS), look(model, models)
        axes.vlines(x + lane, rows["low"], rows["high"], style["color"], lw=2)
        axes.plot(x + lane, rows["median"], **look(model, models, linestyle="none"))
    bars = {"color": OBSERVED["color"], "lw": 3, "zorder": 4, "label": "Observed"}
    axes.hlines(seen["observed"], x - 0.45, x + 0.45, **bars)
    axes.set_xticks(x, seen["network"], rotation=35, ha="right", fontsize=10)
    axes.set_xlim(-0.5, len(x) - 0.5)
    return axes
