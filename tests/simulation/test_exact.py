import copy
from dataclasses import replace
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from models.errors import InputError
from models.learners import RULES, Learner, Rule
from models.sequences import PUBLISHED
from models.simulation import exact
from models.simulation.exact import MODELS, target_curve

REFERENCE = {
    "16": [0.7661, 0.7297, 0.9984, 0.7149],
    "18": [0.8599, 0.7789, 0.9984, 0.7201],
    "20": [0.8377, 0.7571, 1.0000, 0.6892],
    "24": [0.8471, 0.7452, 0.9984, 0.6670],
}
ties = st.sampled_from(["recent", "random"])


def final(condition, model, **options):
    curves = [target_curve(sequence, model, **options) for sequence in PUBLISHED[condition]]
    return round(mean(curve[-1] for curve in curves), 4)


@pytest.mark.parametrize("condition", REFERENCE)
def test_the_published_conditions(condition):
    assert [final(condition, model) for model in MODELS] == REFERENCE[condition]


def test_random_ties():
    assert final("16", "optimize", ties="random") == 0.9095


def test_a_short_game_by_hand():
    # After R, B memory holds only B, for the guess of R was penalised. Likewise after the next R.
    assert target_curve("RBRRB", "luce", memory_sd=0) == approx([0.5, 1, 0, 1, 1, 0.5])


def every_game(learner, sequence):
    chances = learner.chances() or {"R": 0.5, "B": 0.5}
    if not sequence:
        return chances.get("R", 0)
    total = 0
    for guess, chance in chances.items():
        following = copy.deepcopy(learner)
        following.hear(guess, sequence[0])
        total += chance * every_game(following, sequence[1:])
    return total


@given(
    st.text("RB", min_size=1, max_size=8),
    st.sampled_from([*MODELS, "imitate"]),
    st.integers(1, 6),
    st.sampled_from(["penalize", "buffer"]),
    ties,
)
def test_it_is_the_sum_over_every_game_that_a_bot_could_play(sequence, model, size, update, ties):
    options = {"memory": size, "update": update, "ties": ties}
    expected = every_game(Learner(model, **options), sequence)
    assert target_curve(sequence, model, memory_sd=0, **options)[-1] == approx(expected)


@pytest.mark.parametrize("update", ["penalize", "buffer", "bag"])
@given(st.text("RB", min_size=12, max_size=24), st.sampled_from(MODELS), st.integers(1, 6), ties)
def test_following_counts_equals_following_whole_memories(update, sequence, model, size, ties):
    rule = RULES[model]
    unrecognised = replace(rule, say=lambda mind, dice: rule.say(mind, dice))
    options = {"memory": size, "memory_sd": 0, "update": update, "ties": ties}
    expected = target_curve(sequence, unrecognised, **options)
    assert target_curve(sequence, model, **options) == approx(expected)


def test_no_probability_is_lost_over_the_longest_game():
    curve = target_curve("RRB" * 50 + "R" * 50, "tp")
    assert (len(curve), curve[-1]) == (201, approx(1, abs=1e-9))


def test_what_cannot_be_computed_is_refused(monkeypatch):
    with pytest.raises(InputError, match="tipping only"):
        target_curve("RB", "bayes")
    with pytest.raises(InputError, match="too large"):
        target_curve("RB" * 100, "tp", memory=150, memory_sd=20)
    monkeypatch.setattr(exact, "MAX_MEMORIES", 100)
    with pytest.raises(InputError, match="too many"):
        target_curve("RRB" * 20, Rule(lambda mind, dice: mind.queue[0]), update="bag")
