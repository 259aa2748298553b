"""What every rule must do, under every option."""

import copy
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.errors import InputError
from models.learners import RULES, Learner

every_rule = pytest.mark.parametrize("model", RULES)
papers_rules = pytest.mark.parametrize("model", [name for name in RULES if name != "fitted"])

answers = st.sampled_from(["ann", "bo", "cy", "di", None])
histories = st.lists(st.tuples(answers, answers), max_size=30)
options = st.fixed_dictionaries(
    {"memory": st.integers(2, 8)},
    optional={
        "update": st.sampled_from(["penalize", "buffer", "bag"]),
        "ties": st.sampled_from(["recent", "random"]),
        "threshold_noise": st.floats(0, 3),
        "random_pick": st.floats(0, 1),
        "runner_up": st.floats(0, 1),
    },
)


def after(history, model, **options):
    learner = Learner(model, **options)
    for said, heard in history:
        learner.hear(said, heard)
    return learner


@every_rule
def test_an_empty_memory_gives_no_name(model):
    learner = after([("ann", None)], model)
    assert (learner.chances(), learner.choose(Random(0)), learner.committed()) == ({}, None, None)


@papers_rules
@given(histories, options)
def test_chances_are_a_distribution_over_a_bounded_memory(model, history, options):
    history = [*history, ("ann", "bo")]
    learner = after(history, model, **options)
    chances = learner.chances()
    assert sum(chances.values()) == pytest.approx(1)
    assert set(chances) <= set(learner.remembered) <= {heard for _, heard in history} - {None}
    assert "bo" in learner.remembered
    assert len(learner.remembered) <= options["memory"]
    if (name := learner.committed()) is not None:
        assert chances == {name: 1}


@every_rule
@given(histories, options)
def test_the_same_history_gives_an_equal_learner_however_often_it_spoke(model, history, options):
    asked = Learner(model, **options)
    for said, heard in history:
        asked.hear(said, heard)
        asked.choose(Random(0)), asked.chances(), asked.committed()
    assert asked == after(history, model, **options) == copy.deepcopy(asked)
    asked.hear(None, "new")
    assert asked != after(history, model, **options)


@every_rule
@given(histories, options)
def test_what_the_names_are_makes_no_difference(model, history, options):
    other = {"ann": 3, "bo": 0, "cy": "", "di": -1, None: None}
    renamed = after([(other[said], other[heard]) for said, heard in history], model, **options)
    chances = after(history, model, **options).chances()
    assert renamed.chances() == {other[name]: chance for name, chance in chances.items()}


@papers_rules
@given(histories, answers)
def test_a_blank_partner_changes_no_memory(model, history, said):
    before, blanked = after(history, model), after([*history, (said, None)], model)
    assert (blanked.remembered, blanked.chances()) == (before.remembered, before.chances())


@every_rule
def test_choices_follow_the_chances(model):
    history = [(None, name) for name in "aaabcbdb"]
    noisy = {"ties": "random", "threshold_noise": 4, "random_pick": 0.2, "runner_up": 0.2}
    noisy |= {"lapse": 0.1}
    learner, rng = after(history, model, **noisy), Random(0)
    shares = {k: n / 4000 for k, n in Counter(learner.choose(rng) for _ in range(4000)).items()}
    assert shares == pytest.approx(learner.chances(), abs=0.032)  # four standard errors


@papers_rules
def test_an_established_name_holds_until_enough_is_heard_of_another(model):
    learner = Learner(model)
    learner.establish("old")
    assert learner.chances() == {"old": 1}
    for _ in range(12):
        learner.hear("old", "new")
    assert learner.chances() == {"new": 1}


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("optimise", {}, "did you mean optimize"),
        ("tp", {"memroy": 3}, "did you mean memory"),
        ("tp", {"memory": 0}, "memory"),
        ("tp", {"memory": 10**9}, "1000"),
        ("tp", {"update": "sack"}, "update.*sack"),
        ("tp", {"random_pick": 1.5}, "random_pick"),
        ("tp", {"threshold_noise": float("nan")}, "threshold_noise"),
        ("bayes", {"prior": 1}, "prior"),
        ("bayes", {"memory": 1}, "at least 2"),
    ],
)
def test_a_bad_option_is_named(model, options, message):
    with pytest.raises(InputError, match=message):
        Learner(model, **options)


def test_the_rules_are_light_enough_for_the_server():
    code = "import sys, models.learners; print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
