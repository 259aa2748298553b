import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from models.analysis.proportions import exact_test, two_sample_test, with_intervals


@given(st.integers(0, 300), st.integers(1, 300), st.sampled_from([0, 0.2, 0.5, 0.8277, 1]))
def test_one_group_agrees_with_scipy(hits, trials, chance):
    hits %= trials + 1
    expected = stats.binomtest(hits, trials, chance)
    assert exact_test(hits, [trials], [chance]) == pytest.approx(expected.pvalue)
    shares = with_intervals(pd.Series([hits]), pd.Series([trials])).iloc[0]
    interval = expected.proportion_ci(method="wilson")
    assert (shares["low"], shares["high"]) == pytest.approx(tuple(interval))


def test_groups_keep_their_own_chances():
    assert exact_test(9, [10, 10], [0, 1]) == 0
    assert exact_test(9, [20], [0.5]) > 0.8


def test_a_true_model_is_rejected_at_just_under_the_stated_rate():
    trials, chances = [70, 60, 70], [0.66, 0.8, 0.9]
    mass = stats.poisson_binom.pmf(np.arange(201), np.repeat(chances, trials))
    rate = sum(p for hits, p in enumerate(mass) if exact_test(hits, trials, chances) < 0.05)
    assert 0.03 < rate <= 0.05


def test_the_two_sample_test_is_the_corrected_chi_squared():
    expected = stats.chi2_contingency([[81, 19], [70, 30]]).pvalue
    assert two_sample_test(81, 100, 0.7) == pytest.approx(expected)
    assert two_sample_test(100, 100, 1.0) == 1
