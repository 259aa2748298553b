"""The fitted model, one move at a time and in whole networks."""

from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import coordlab
from coordlab.studies import resolve
from coordlab.testing import Table
from models.analysis.name_game.replay import Histories
from models.learners import RULES, Learner
from models.names import COMMON_NAMES, STOCK_NAMES
from models.simulation.name_game import Setup, simulate_runs
from models.simulation.name_game.running import simulate_histories
from name_game import messages

ROUND = {"retention": 0.5, "baseline": 1, "recency": 3, "repetition": 2, "novelty": 4}


def test_each_term_means_what_the_manual_says():
    learner = Learner("fitted", **ROUND)
    for said, heard in [("ann", "bo"), ("cy", "bo")]:
        learner.hear(said, heard)
    weights = {"ann": 1 + 0.5**2, "bo": (1 + 1.5**2) * 3 * 2, "cy": (1 + 1) * 3, None: 4 * 1.5}
    assert learner.chances() == approx({k: w / sum(weights.values()) for k, w in weights.items()})


def test_a_full_memory_loses_its_least_familiar_name():
    learner = Learner("fitted", memory=3)
    for said, heard in [("ann", "ann"), ("ann", "bo"), ("ann", "cy"), ("ann", "di")]:
        learner.hear(said, heard)
    assert learner.remembered == ["ann", "cy", "di"]


@pytest.mark.parametrize(
    ("model", "options"),
    [("fitted", {"memory": 4}), ("fitted", {"habit": 0.3}), ("tp", {"habit": 0.3, "lapse": 0.2})],
)
def test_scoring_gives_the_chances_that_a_bot_plays_by(model, options):
    rng, names = Random(1), [*"abcdefg", ""]
    moves = pd.DataFrame(
        [("n", "p", rng.choice(names), rng.choice(names)) for _ in range(60)],
        columns=["network", "player", "name", "partner_name"],
    )
    learner, expected, last = Learner(model, **options), [], None
    for said, heard in moves[["name", "partner_name"]].to_numpy():
        chances, known = learner.chances(), {*learner.remembered, last} - {None}
        each_new = chances.get(None, 0) / (7 - len(known) or 7)
        expected.append(chances.get(said, 0) + each_new * (said not in known or len(known) == 7))
        learner.hear(said or None, heard or None)
        last = said or last
    found = Histories(moves).replay(model, **options)["chance"]
    answered = moves["name"] != ""
    assert found[answered].tolist() == approx(np.array(expected)[answered])


def test_compiled_networks_play_as_bots_do():
    rng, settings, shares = Random(0), resolve("name_game"), []
    for _ in range(150):
        learners = [Learner("fitted") for _ in range(8)]
        for learner in learners:
            learner.hear(None, settings.think_of(rng, learner.rule.stock))
        for _ in range(5):
            said = [settings.next_name(learner, rng) for learner in learners]
            shares.append(max(Counter(said).values()) / 8)
            order = rng.sample(range(8), 8)
            for a, b in zip(order, order[::-1], strict=True):
                learners[a].hear(said[a], said[b])
    bots = np.reshape(shares, (-1, 5)).mean(axis=1)
    runs = simulate_runs(model="fitted", players=8, rounds=5, runs=5000, leading_share=True)
    assert bots.mean() == approx(runs.leading_share.mean(), abs=3.5 * bots.std() / 150**0.5)


def test_its_names_are_as_varied_as_peoples():
    """Real networks of 22 to 24 began with 15 to 22 names, and used 27 to 83 in 25 rounds."""
    _, said, _ = simulate_histories(Setup(model="fitted", rounds=25, pairing="free"), 100, seed=0)
    assert 15 <= np.mean([len(set(run[:, 0])) for run in said]) <= 22
    assert 27 <= np.mean([len(np.unique(run)) for run in said]) <= 83
    assert len(set(STOCK_NAMES)) == RULES["fitted"].stock


def test_live_bots_invent_names_within_the_studys_limits():
    def said(**changes):
        table = Table("name_game", players=12, bots=11, rounds=6, bot_model="fitted", **changes)
        table.enter("a")
        table.play_out()
        table.check_refold()
        return {named.name for named in table.events(messages.Named)}

    short = said(max_letters=5)
    assert short - set(COMMON_NAMES) and max(map(len, short)) <= 5
    assert said(name_list=["ann", "bea", "cat"]) == {"ann", "bea", "cat"}


def test_the_tipping_point_is_near_peoples():
    sweep = coordlab.simulate("name_game", model="fitted", start="established", confederates="4..9")
    assert 0.2 <= sweep.attrs["tipping_points"][0]["tipping_share"] <= 0.28


@pytest.mark.parametrize("model", ["tp", "imitate", "fitted"])
@pytest.mark.parametrize("design", [{"rounds": 3}, {"rounds": 30}, {"confederates": 9}])
def test_the_leading_share_is_the_curves_end_even_where_runs_stop_early(model, design):
    whole = simulate_runs(model=model, runs=100, curves=True, **design)
    short = simulate_runs(model=model, runs=100, leading_share=True, **design)
    assert short.leading_share == approx(whole.leading_curve[:, -5:].mean(axis=1), abs=1e-6)


def test_a_studys_forecast_stands_beside_the_fitted_one():
    table = coordlab.simulate("name_game_lattice", runs=100)
    [fitted] = table.attrs["fitted_forecast"]
    assert (table["model"].tolist(), fitted["model"]) == (["tp"], "fitted")
    assert fitted["converged"] < 0.1 < table["converged"][0]
