import json
import math

import pytest

import coordlab
from models.colors.rules import ColorRule


@pytest.mark.parametrize(("s", "a"), [(0.57, 0.19), (0.35, 0.5), (0.8, 0.08)])
def test_one_session_recovers_the_true_values(cli, export, s, a):
    """The automata and bots follow another rule, so scoring them would show."""
    found = json.loads(cli("compare", export(rule=ColorRule(s=s, a=a), bots=3), "--json")[1])
    assert (found["source"], found["participants"]) == ("rehearsal", 17)
    by_likelihood, by_rmse = found["tables"]["fits"][:2]
    assert (found["fit"]["s"], found["fit"]["a"]) == (by_likelihood["s"], by_likelihood["a"])
    for fit in by_likelihood, by_rmse:
        for name, true in ("s", s), ("a", a):
            assert fit[name] == pytest.approx(true, abs=max(0.05, true / 8))
            assert 0.6 * fit[name] < fit[f"{name}_low"] < fit[name] < fit[f"{name}_high"]


def test_proposals_alone_give_an_unbiased_fit_and_say_what_is_missing(export):
    folder = export(players=150, games=["lattice", "random"])
    results = coordlab.compare(folder / "color_guess_proposals.csv")
    fit = results.summary["fit"]
    assert (fit["s"], fit["a"]) == pytest.approx((0.57, 0.19), abs=0.03)
    assert "accuracy" not in results.tables
    assert results["games"]["hamming"].equals(coordlab.compare(folder)["games"]["hamming"])
    assert all(name in " ".join(results.notes) for name in ("_games.csv", "_clues.csv", "networks"))


def test_intervals_widen_when_players_differ(export):
    def width(rule):
        fit = coordlab.compare(export(rule=rule, players=16)).summary["fit"]
        return math.log(fit["a_high"] / fit["a_low"])

    assert width([ColorRule(a=0.03), ColorRule(a=0.7)] * 8) > 2.5 * width(ColorRule())


def test_choices_that_settle_nothing_give_no_estimate(export):
    stubborn = ColorRule("measured", stay=(1,), switch=(0,))
    results = coordlab.compare(export(rule=stubborn, players=6))
    assert math.isnan(results.summary["fit"]["a"])
    assert "too uniform" in results.headline


def test_a_lone_player_gets_a_fit_without_an_interval(export):
    fit = coordlab.compare(export(players=1, bots=9, games=["lattice"], gap=5)).summary["fit"]
    assert fit["s"] > 0
    assert math.isnan(fit["s_low"])
