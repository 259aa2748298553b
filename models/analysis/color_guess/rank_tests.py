"""Two-sided rank tests on each column at once, by the normal approximation, allowing for ties."""

import numpy as np
import scipy

from models.analysis.color_guess.arrays import Array


def mann_whitney(one: Array, other: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(scipy.stats.mannwhitneyu(one, other, method="asymptotic").pvalue)


def wilcoxon(one: Array, other: Array) -> Array:
    """P is missing where no pair differs."""
    differences = (one - other).round(9)  # so that equal means tie
    p_values = np.full(differences.shape[1], np.nan)
    if len(differences) > 1 and (testable := differences.any(axis=0)).any():
        test = scipy.stats.wilcoxon(differences[:, testable], method="approx", correction=True)
        p_values[testable] = test.pvalue
    return p_values
