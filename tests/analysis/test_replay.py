"""The compiled replay against the plain learner, and the scores against sums done by hand."""

import math
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.analysis.name_game.replay import Histories
from models.analysis.name_game.resampling import Resampler
from models.analysis.name_game.scores import Scorer
from models.learners import Learner

NAMES = st.sampled_from(["", "ann", "ann", "ann", "bo", "bo", "cy", "di"])
HISTORY = st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=30)


def moves_of(histories):
    return pd.DataFrame(
        {"network": "n", "player": player, "name": said, "partner_name": heard}
        for player, history in enumerate(histories)
        for said, heard in history
    )


@given(
    st.lists(HISTORY, min_size=1, max_size=3),
    st.sampled_from(["tp", "two_thirds", "optimize", "luce", "imitate"]),
    st.sampled_from(["skip", "name"]),
    st.booleans(),
    st.fixed_dictionaries(
        {
            "memory": st.integers(1, 20),
            "update": st.sampled_from(["penalize", "buffer"]),
            "ties": st.sampled_from(["recent", "random"]),
            "threshold_noise": st.sampled_from([0, 0, 1.5]),
            "random_pick": st.sampled_from([0, 0, 0.2]),
        }
    ),
)
def test_replay_says_what_a_learner_would(histories, model, blanks, remember_first, options):
    chances, commitments = [], []
    for history in histories:
        learner = Learner(model, **options)
        for number, pair in enumerate(history):
            said, heard = (name if name or blanks == "name" else None for name in pair)
            chances.append(learner.chances().get(said, 0))
            name = learner.committed()
            commitments.append([name is not None, name is not None and name == said])
            if remember_first and number == 0:
                learner.hear(None, said)
            learner.hear(said, heard)
    replayed = Histories(moves_of(histories), blanks, remember_first=remember_first)
    found = replayed.replay(model, **options)
    assert found["chance"].tolist() == pytest.approx(chances)
    assert found[["committed", "hit"]].values.tolist() == commitments


def test_a_bag_forgets_by_the_seed():
    rng = Random(0)
    moves = moves_of([[("x", rng.choice("abx")) for _ in range(200)]])
    first, again, other = (
        Histories(moves, seed=seed).replay("luce", update="bag") for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)


def scorer_for(networks):
    """Each network has the same number of choices, and two names."""
    rows = [(n, n, "ab"[i % 2], 1) for n in range(networks) for i in range(10)]
    choices = pd.DataFrame(rows, columns=["network", "network_number", "name", "size"])
    return Scorer(choices, Resampler(networks, seed=0))


def tally(scorer, *right):
    """A sure model that is right so many times of ten in each network."""
    return scorer.tally(pd.DataFrame({"chance": [float(i < n) for n in right for i in range(10)]}))


def test_the_lapse_rate_is_the_likeliest():
    scorer = scorer_for(1)
    found = scorer.same_choices(tally(scorer, 8))
    assert found["lapse"] == pytest.approx(0.4)  # half of lapses land on the right name
    assert found["log_loss"] == pytest.approx(-(0.8 * math.log(0.8) + 0.2 * math.log(0.2)))
    assert np.isnan(found["log_loss_low"])


def test_intervals_come_from_differences_between_networks():
    scorer = scorer_for(4)
    alike, unlike = (scorer.same_choices(tally(scorer, *n)) for n in [(5,) * 4, (0, 0, 10, 10)])
    assert (alike["mean_probability_low"], alike["mean_probability_high"]) == (0.5, 0.5)
    assert (unlike["mean_probability_low"], unlike["mean_probability_high"]) == (0, 1)


def test_a_network_has_no_say_in_the_memory_that_it_is_scored_with():
    scorer = scorer_for(2)
    fit = scorer.fit_memory({4: tally(scorer, 9, 6), 8: tally(scorer, 6, 8)})
    assert (fit["best_memory"], fit["smallest_in_folds"], fit["largest_in_folds"]) == (4, 4, 8)
    losses = [-(0.6 * math.log(p) + 0.4 * math.log(1 - p)) for p in (0.8, 0.9)]
    assert fit["held_out_loss"] == pytest.approx(np.mean(losses))
