"""Quick versions of benchmarks/error_rates.py. Margins are three standard errors."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.error_rates import rejections
from coordlab.protocols import protocol_for
from coordlab.studies import resolve
from models.analysis import t_tests
from models.analysis.registration import power

STUDIES = 200


def margin(share):
    return 3 * (share * (1 - share) / STUDIES) ** 0.5


@pytest.mark.parametrize(
    ("study", "changes", "models"),
    [
        ("mind_reading", {"conditions": {"a": "RRBBRRRBBRBBRBBRRRRR"}}, ("tp", "luce")),
        ("name_game", {"players": 12}, ("imitate", "tp")),
        ("color_guess", {"players": 8, "bots": 2}, ("voter", "bayes")),
    ],
)
def test_the_error_rate_and_the_power_are_as_stated(study, changes, models):
    protocol = protocol_for(resolve(study, changes), {"models": models, "runs": 300})
    size = power.needed(protocol, power.telling_apart(protocol, *models))
    stated, found = (
        protocol.rejection_rate(*models, size),
        rejections(protocol, models[0], size, STUDIES, deals=5),
    )
    assert found[models[0]] == pytest.approx(0.05, abs=margin(0.05))
    assert stated >= 0.8
    assert found[models[1]] == pytest.approx(stated, abs=margin(0.8))


def test_treatments_that_do_not_differ_are_found_to_at_the_stated_rate():
    same = resolve("mind_reading", {"conditions": {"a": "RRBRB", "b": "RRBRB"}})
    protocol = protocol_for(same, {"models": "luce", "treatments": "a,b"})
    (rate,) = power.finding_differences(protocol).values()
    assert rate(200) == pytest.approx(0.05, abs=0.015)


def test_the_t_tests_agree_with_scipy_and_cope_with_no_spread():
    one, other = np.random.default_rng(0).normal(0.3, 1, (2, 5, 9))
    assert t_tests.one_sample(one) == pytest.approx(stats.ttest_1samp(one, 0, axis=1).pvalue)
    theirs = stats.ttest_ind(one, other[:, :4], axis=1, equal_var=False).pvalue
    assert t_tests.welch(one, other[:, :4]) == pytest.approx(theirs)
    assert t_tests.one_sample(np.zeros(4)) == t_tests.welch(np.ones(3), np.ones(3)) == 1
    assert np.isnan(t_tests.one_sample(np.ones(1)))


def test_the_further_checks_seldom_refute_a_true_model():
    protocol = protocol_for(resolve("name_game", {"players": 12}), {"models": "tp", "runs": 300})
    fresh = protocol_for(protocol.settings, {"models": "tp", "runs": 1200, "seed": 1})
    pool = fresh.simulated("tp", "1")
    units = pd.DataFrame({"trials": pool.trials, "hits": pool.hits, "outcome": pool.outcome})
    units = units.assign(expected_tp=pool.expected("tp"), treatment="1")
    studies = [one for _, one in units.groupby(units.index // 6)]
    assert sum(bool(protocol.refutation(one, "tp")) for one in studies) <= 0.04 * len(studies)
    assert "leading share" in protocol.refutation(studies[0].assign(outcome=0.3), "tp")
