"""The colour game's figures, after the paper's."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.color_guess.choices import KINDS, Choices
from models.analysis.color_guess.fitting import rmse_surface
from models.analysis.style import INK, OBSERVED, Axes, Figure, legend, panels, series
from models.shares import ALPHA

TIME = "Seconds since the clue disappeared"
GREY = "#9aa1ad"
NETWORKS = {"lattice": "Ring lattice", "random": "Random network"}
RULES = {
    "bayes": "Bayes, fitted",
    "majority": "Majority",
    "voter": "Voter",
    "measured": "Measured table",
    "bayes_flat": "Flat Bayes, fitted",
    "random": "Random",
}
PAINTS = {
    "R": ("Red", "#d53e2a", "o"),
    "B": ("Blue", "#0072b2", "s"),
    "Y": ("Yellow", "#e6a800", "^"),
}
_legend = partial(legend, ncols=4, columnspacing=2)


def draw_activity(
    longer: pd.DataFrame, mean_gap: float, bins: pd.DataFrame, figure: Figure
) -> None:
    gaps, counts = _panels(figure, 2)
    seconds = longer["seconds"]
    gaps.semilogy(seconds, longer["share_longer"], color=INK, lw=2, label="Observed")
    fitted = f"Exponential, mean {mean_gap:.3g} s"
    gaps.semilogy(seconds, np.exp(-seconds / mean_gap), **_line(1), label=fitted)
    gaps.set(xlabel="Seconds between a player's proposals", ylabel="Share of gaps that are longer")
    gaps.legend()
    width, mean = bins["end"].iloc[0], bins["per_game"].mean()
    counts.bar(bins["start"], bins["per_game"], width * 0.85, align="edge", color=GREY)
    counts.axhline(mean, **_line(1), label=f"Mean {mean:.1f}")
    counts.set(xlabel=TIME, ylabel=f"Proposals in a game, per {width:.3g} s")
    counts.margins(y=0.2)
    counts.legend(loc="upper right")


def draw_adaptation(table: pd.DataFrame, pairs: pd.DataFrame, figure: Figure) -> None:
    (axes,) = _panels(figure, 1)
    shown = pairs.head(200).to_numpy().T
    axes.plot([0, 1], shown, color=GREY, alpha=0.5, lw=1)
    _points(
        axes, [0, 1], table.head(2), "mean_gap", **OBSERVED, lw=2.5, label="All players, 95% CI"
    )
    axes.plot([], [], color=GREY, lw=1, label="One player")
    axes.set_xticks([0, 1], ["First game", "Last game"])
    axes.set(xlim=(-0.3, 1.3), ylim=(0, None), ylabel="Mean seconds between proposals")
    _legend(figure, axes)


def draw_accuracy(
    curves: pd.DataFrame, length: int, tests: pd.DataFrame | None, figure: Figure
) -> None:
    axes, *others = _panels(figure, 1 if tests is None else 2)
    for index, (network, curve) in enumerate(curves.groupby("network")):
        _band(axes, curve, "accuracy", **_line(index), label=NETWORKS[str(network)])
    axes.set(ylim=(0, length), ylabel="Right positions")
    axes.legend(loc="lower right")
    if tests is not None:
        (axes,) = others
        axes.plot(tests["seconds"], tests["mann_whitney"], color=INK, label="Mann-Whitney")
        axes.plot(tests["seconds"], tests["wilcoxon"], **_line(2), label="Wilcoxon")
        axes.axhline(ALPHA, color=GREY, linestyle=":", label=f"P = {ALPHA}")
        axes.set(xlabel=TIME, ylabel="P, lattice against random", ylim=(0, 1.18))
        axes.set_yticks(np.linspace(0, 1, 6))
        axes.legend(loc="upper center", ncols=3, columnspacing=1, handlelength=1.5, borderpad=0)


def draw_distance(curves: pd.DataFrame, advantage: pd.Series[float], figure: Figure) -> None:
    axes, *others = _panels(figure, 2 if len(advantage) else 1)
    for index, (distance, curve) in enumerate(curves.groupby("distance")):
        label = "1 step from a source" if distance == 1 else f"{distance} steps from a source"
        _band(axes, curve, "share_right", **_line(index), label=label)
    axes.set(ylim=(0, 1), ylabel="Share of positions that are right")
    axes.legend(loc="lower right")
    for axes in others:
        axes.plot(advantage.index, advantage, color=INK, lw=2)
        axes.axhline(1, color=GREY)
        label = f"Mean {advantage.mean():.2f}, an advantage of {advantage.mean() - 1:.2f}"
        axes.axhline(advantage.mean(), **_line(2), label=label)
        axes.set(xlabel=TIME, ylabel="Share right at 1 step ÷ at 2 steps", ylim=(0, None))
        axes.legend(loc="lower right")


def draw_transitions(by_color: pd.DataFrame, by_kind: pd.DataFrame, figure: Figure) -> None:
    colors, kinds = _panels(figure, 2)
    groups = by_color.groupby("color")
    for index, (letter, rows) in enumerate(groups):
        spare = series(index + 2)
        name, color, marker = PAINTS.get(str(letter), (letter, spare["color"], spare["marker"]))
        nudged = rows["neighbors"] + 0.07 * (index - (groups.ngroups - 1) / 2)
        _points(colors, nudged, rows, "share", color=color, marker=marker, lw=1.2, label=name)
    for index, kind in enumerate(KINDS):
        rows, style = by_kind[by_kind["kind"] == kind], series(index, linestyle="none")
        label = ("Keeping it", "Changing to it")[index]
        _points(kinds, rows["neighbors"], rows, "share", **style, label=label)
        if "bayes" in rows:
            label = "Bayes, fitted" if kind == KINDS[-1] else ""
            kinds.plot(rows["neighbors"], rows["bayes"], color=INK, ls="--", lw=1.2, label=label)
    for axes, text in (colors, "Chance of choosing it"), (kinds, "Chance"):
        axes.set(xlabel="Neighbours showing a colour", ylabel=text, ylim=(0, 1.02))
        axes.locator_params(axis="x", integer=True)
    colors.legend(loc="upper left")
    _legend(figure, kinds, loc="outside right center", ncols=1)


def draw_fit(choices: Choices, fits: pd.DataFrame, figure: Figure) -> None:
    flat, full = _panels(figure, 2)
    best = fits.set_index(["model", "method"]).to_dict("index")
    s, a = (np.linspace(0.02, 1, 30) * max(1, 1.5 * fits[name].max()) for name in "sa")
    flat.plot(s, rmse_surface(choices, "bayes_flat", s), color=INK, lw=2)
    flat.set(title="Flat Bayes (a = 1)", xlabel="s", ylabel="RMSE", ylim=(0, None))
    shades = full.contourf(
        s, a, rmse_surface(choices, "bayes", s, a).T, 14, cmap="Greys", alpha=0.6
    )
    figure.colorbar(shades, label="RMSE")
    full.set(title="Bayes", xlabel="s", ylabel="a")
    full.grid(False)
    for index, (method, label) in enumerate([("rmse", "Least RMSE"), ("likelihood", "Likeliest")]):
        style, row = series(1 - index), best["bayes", method]
        flat.axvline(best["bayes_flat", method]["s"], **_line(1 - index))
        across, up = ([[row[x] - row[f"{x}_low"]], [row[f"{x}_high"] - row[x]]] for x in "sa")
        text = f"{label}: s = {row['s']:.2f}, a = {row['a']:.2f}"
        full.errorbar(row["s"], row["a"], up, across, **style, label=text)
    _legend(figure, full)


def draw_reruns(curves: pd.DataFrame, length: int, figure: Figure) -> None:
    networks = curves.groupby("network")
    row = _panels(figure, networks.ngroups)
    for axes, (network, curve) in zip(row, networks, strict=True):
        _band(axes, curve, "observed", color=INK, lw=3, label="Observed, 95% CI")
        for index, (model, label) in enumerate(RULES.items()):
            if model in curve:
                axes.plot(curve["seconds"], curve[model], **_line(index), label=label)
        axes.set(title=NETWORKS[str(network)], ylim=(0, length))
    row[0].set_ylabel("Right positions")
    _legend(figure, row[0])


def _panels(figure: Figure, count: int) -> list[Axes]:
    row = panels(figure, (4 + 4 * count, 5.4), count)
    for axes in row:
        axes.grid(axis="y")
    return row


def _line(index: int) -> dict[str, Any]:
    return series(index, marker="", lw=2)


def _band(axes: Axes, curve: pd.DataFrame, column: str, **style: Any) -> None:
    seconds = curve["seconds"]
    axes.fill_between(seconds, curve["low"], curve["high"], color=style["color"], alpha=0.15, lw=0)
    axes.plot(seconds, curve[column], **style)
    axes.set(xlabel=TIME, xlim=(0, seconds.max()))


def _points(axes: Axes, x: Any, rows: pd.DataFrame, column: str, **style: Any) -> None:
    reach = [rows[column] - rows["low"], rows["high"] - rows[column]]
    axes.errorbar(x, rows[column], reach, capsize=3, markersize=7, **style)
