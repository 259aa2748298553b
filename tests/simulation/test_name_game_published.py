"""The simulator against the threshold paper's two tables."""

import pytest

import coordlab

MODELS = ["tp", "optimize", "imitate", "luce"]
MEAN_ROUND = {
    (10, 24): [21.79, 14.58, 15.58, 24.79],
    (10, 48): [23.86, 15.01, 16.53, 31.83],
    (10, 96): [24.49, 15.06, 16.84, 40.54],
    (100, 24): [27.35, 26.35, 19.14, 29.04],
    (100, 48): [30.61, 25.99, 20.11, 36.70],
    (100, 96): [31.25, 25.04, 20.01, 44.55],
}
ADOPTION = {
    (24, 2): [0.00, 0.00, 0.87, 0.41],
    (24, 4): [0.03, 0.01, 1.00, 0.93],
    (24, 5): [0.54, 0.09, 1.00, 0.98],
    (24, 6): [1.00, 0.97, 1.00, 0.99],
    (48, 10): [0.40, 0.05, 1.00, 0.98],
    (48, 11): [0.97, 0.41, 1.00, 0.99],
    (96, 21): [0.74, 0.08, 1.00, 0.98],
    (96, 23): [1.00, 0.80, 1.00, 0.99],
}


@pytest.mark.parametrize(("names", "players"), MEAN_ROUND)
def test_emergence(names, players):
    table = coordlab.simulate("name_game", model=MODELS, names=names, players=players, runs=3000)
    error = (table.mean_round_high - table.mean_round) / 1.96
    # The paper also made 3,000 runs, so its error is as large as ours.
    assert (abs(table.mean_round - MEAN_ROUND[names, players]) < 3.5 * 2**0.5 * error).all()


@pytest.mark.parametrize(("players", "confederates"), ADOPTION)
def test_tipping(players, confederates):
    design = {"start": "established", "players": players, "confederates": confederates}
    table = coordlab.simulate("name_game", model=MODELS, runs=3000, **design)
    assert list(table.adoption) == pytest.approx(ADOPTION[players, confederates], abs=0.02)
