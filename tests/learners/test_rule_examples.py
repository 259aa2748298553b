"""Each rule and option, move by move. Names are single letters."""

from statistics import NormalDist

import pytest
from pytest import approx

from models.learners import Learner, Rule


def having_heard(names, model="tp", **options):
    learner = Learner(model, **options)
    for name in names:
        learner.hear(None, name)
    return learner


@pytest.mark.parametrize(
    ("model", "needed"),
    [
        ("tp", {1: 1, 2: 1, 10: 6, 12: 8, 14: 9}),
        ("two_thirds", {10: 7, 12: 8, 14: 10}),
        ("optimize", {12: 1}),
    ],
)
def test_the_threshold_depends_on_capacity_and_not_on_how_full_memory_is(model, needed):
    for memory, count in needed.items():
        assert having_heard("a" * (count - 1), model, memory=memory).committed() is None
        assert having_heard("a" * count, model, memory=memory).committed() == "a"


def test_below_the_threshold_names_are_drawn_by_frequency():
    assert having_heard("aaaaaaabbbbb").chances() == approx({"a": 7 / 12, "b": 5 / 12})
    assert having_heard("aaaaaaaabbbb").chances() == {"a": 1}
    assert having_heard("aaaaaaaaaaab", "luce").chances() == approx({"a": 11 / 12, "b": 1 / 12})


@pytest.mark.parametrize(
    ("update", "before", "said", "heard", "expected"),
    [
        ("penalize", "abcb", "b", "d", "acbd"),
        ("penalize", "ab", "b", "d", "ad"),
        ("penalize", "abcb", "b", "b", "bcbb"),
        ("penalize", "abcb", "z", "d", "bcbd"),
        ("penalize", "abcb", None, "d", "bcbd"),
        ("buffer", "abcb", "b", "d", "bcbd"),
        ("bag", "abcb", "b", "d", "acbd"),
    ],
)
def test_what_makes_way_for_a_heard_name(update, before, said, heard, expected):
    learner = having_heard(before, memory=4, update=update)
    learner.hear(said, heard)
    assert "".join(learner.remembered) == expected


def test_a_full_bag_may_drop_any_entry():
    bags = (having_heard("abcd", memory=3, update="bag", seed=seed) for seed in range(60))
    assert {"".join(bag.remembered) for bag in bags} == {"bcd", "acd", "abd"}


def test_a_tie_goes_to_the_latest_name_or_to_chance_and_is_no_commitment():
    assert having_heard("abbac", "optimize").chances() == {"a": 1}
    assert having_heard("abbac", "optimize", ties="random").chances() == {"a": 0.5, "b": 0.5}
    assert having_heard("abbac", "optimize").committed() is None
    assert having_heard("aabc", "optimize").committed() == "a"


def test_imitate_collects_names_until_one_comes_again():
    assert having_heard("abcd", "imitate", memory=3).chances() == approx(
        dict.fromkeys("bcd", 1 / 3)
    )
    assert having_heard("abcb", "imitate").committed() == "b"


@pytest.mark.parametrize(("prior", "rate"), [(0.6, 0.02), (0.9, 0.1), (0.75, 0.57), (0.8, 1)])
def test_bayes_moves_its_belief_part_of_the_way_to_the_posterior(prior, rate):
    learner, belief = Learner("bayes", prior=prior, learning_rate=rate), prior
    learner.establish("o")
    for name in "onnonnnoooonnnnnnnnnnnnnnnnnnoooooooooooooooooo":
        if_old = 0.95 if name == "o" else 0.05
        posterior = belief * if_old / (belief * if_old + (1 - belief) * (1 - if_old))
        belief += rate * (posterior - belief)
        if belief > 1 - 1e-12 or belief < 1e-12:
            break  # plain probabilities lose their precision here
        learner.hear(None, name)
        assert learner.chances() == {"o" if belief >= 0.5 else "n": 1}


def test_bayes_is_never_too_sure_to_change_its_mind():
    assert having_heard("o" * 1000 + "n" * 1000, "bayes", learning_rate=0.57).committed() == "n"


def test_noise_makes_reaching_the_threshold_a_matter_of_chance():
    reached = NormalDist(8, 2).cdf(7)
    chances = having_heard("aaaaaaabbbbb", "two_thirds", threshold_noise=2).chances()
    assert chances["b"] == approx((1 - reached) * 5 / 12)


def test_slips():
    picked = having_heard("aaabbc", "optimize", random_pick=0.3).chances()
    assert picked == approx({"a": 0.8, "b": 0.1, "c": 0.1})
    second = having_heard("aaabbc", "optimize", runner_up=0.3).chances()
    assert second == approx({"a": 0.7, "b": 0.3})
    assert having_heard("aa", "optimize", runner_up=0.3).chances() == {"a": 1}


def test_a_rule_of_ones_own_needs_only_a_function():
    def mostly_latest(mind, dice):
        return mind.queue[mind.size - 1 if dice.flip(0.7) else dice.roll(mind.size)]

    assert having_heard("aab", Rule(mostly_latest)).chances() == approx({"a": 0.2, "b": 0.8})
