"""Two-sided tests of each column. Rank tests use the normal approximation, and allow for ties."""

import numpy as np
import scipy

from models.analysis.color_guess.arrays import Array


def mann_whitney(one: Array, other: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(scipy.stats.mannwhitneyu(one, other, method="asymptotic").pvalue)


def student(one: Array, other: Array) -> Array:
    """P is missing where neither side varies, as with one row each."""
    p_values = np.full(one.shape[1], np.nan)
    if (testable := np.ptp(one, axis=0) + np.ptp(other, axis=0) > 0).any():
        summaries = [
            (side.mean(axis=0), side.std(axis=0, ddof=int(len(side) > 1)), len(side))
            for side in (one[:, testable], other[:, testable])
        ]
        p_values[testable] = scipy.stats.ttest_ind_from_stats(*summaries[0], *summaries[1]).pvalue
    return p_values


def wilcoxon(one: Array, other: Array) -> Array:
    """P is missing where no pair differs."""
    differences = (one - other).round(9)  # so that equal means tie
    p_values = np.full(differences.shape[1], np.nan)
    if len(differences) > 1 and (testable := differences.any(axis=0)).any():
        test = scipy.stats.wilcoxon(differences[:, testable], method="approx", correction=True)
        p_values[testable] = test.pvalue
    return p_values
