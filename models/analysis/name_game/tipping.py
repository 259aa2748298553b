"""The confederates' share of seats at which half of networks flip, estimated from those that ran.

Flipping is logistic in the share. The interval is from the profile likelihood, which needs no
finite slope, and so holds when every flip lies above every hold.
"""

import numpy as np
import pandas as pd
import scipy

from models.analysis.style import INK, SHADE, Figure, panels
from models.shares import ALPHA

POINTS = np.linspace(0, 1, 1001)
SLOPES = np.geomspace(0.1, 1e5, 80)


def tipping_point(flips: pd.DataFrame) -> dict[str, float]:
    """`share` is missing unless some networks flipped and some held, at more than one share."""
    shares, flipped = flips["confederate_share"].astype(float), flips["flipped"].astype(bool)
    cells = pd.DataFrame({"share": shares, "sign": 2 * flipped - 1}).value_counts().reset_index()
    above = cells["sign"].to_numpy() * (cells["share"].to_numpy() - POINTS[:, None])
    fits = [scipy.special.log_expit(slope * above) @ cells["count"].to_numpy() for slope in SLOPES]
    shortfall = np.max(fits) - np.max(fits, axis=0)
    best, allowed = (POINTS[shortfall <= s] for s in (1e-6, scipy.special.chdtri(1, ALPHA) / 2))
    varied = flipped.nunique() > 1 and shares.nunique() > 1
    trend = scipy.stats.mannwhitneyu(shares[flipped], shares[~flipped]).pvalue if varied else np.nan
    rises = varied and shares[flipped].mean() > shares[~flipped].mean()
    return {
        "share": float(best[0] + best[-1]) / 2 if rises else np.nan,
        "low": float(allowed[0]),
        "high": float(allowed[-1]),
        "networks": len(flips),
        "trend_p_value": float(trend),
    }


def in_words(found: dict[str, float]) -> str:
    if np.isnan(found["share"]):
        return (
            "These networks do not locate a tipping point. That takes holds at some shares of "
            "confederates, and flips at higher ones."
        )
    return "The tipping point is {share:.0%} of seats (95% CI {low:.0%} to {high:.0%}).".format(
        **found
    )


def draw_flips(flips: pd.DataFrame, found: dict[str, float], figure: Figure) -> None:
    (axes,) = panels(figure, (9, 5))
    shares = flips["confederate_share"]
    if not np.isnan(found["share"]):
        axes.axvspan(found["low"], found["high"], color=SHADE, zorder=0)
        axes.axvline(found["share"], color=INK, linestyle="--")
    axes.axhline(0.5, color=INK, lw=0.6)
    axes.plot(shares, flips["adoption"], "o", color=INK, alpha=0.7)
    axes.set(xlabel="Confederates' share of seats", ylabel="Closing answers that are their name")
    axes.set(xlim=(max(shares.min() - 0.08, 0), shares.max() + 0.08), ylim=(-0.03, 1.03))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:.0%}")
