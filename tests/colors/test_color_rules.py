from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.colors.rules import MODELS, ColorRule, first_code, next_code
from models.errors import InputError

MEASURED = ColorRule("measured", stay=(0.4, 0.6, 0.9), switch=(0.0, 0.1, 0.3))


@pytest.mark.parametrize("rule", [*map(ColorRule, MODELS), MEASURED, ColorRule(s=1e-6)], ids=str)
@given(counts=st.lists(st.integers(0, 300), min_size=2, max_size=6), seed=st.integers(0, 99))
def test_every_rule_gives_chances_that_favour_no_colour(rule, counts, seed):
    chances = rule.chances(counts, 0)
    assert min(chances) >= 0
    assert sum(chances) == pytest.approx(1)
    order = Random(seed).sample(range(len(counts)), len(counts))
    renamed = rule.chances([counts[color] for color in order], order.index(0))
    assert renamed == pytest.approx([chances[color] for color in order])


def test_bayes_is_the_papers_equation_5():
    s, a = 0.57, 0.19
    stay, switch, _ = ColorRule().chances([1, 3, 0], 0)
    assert stay == pytest.approx(1 / (1 + a * (s ** (1 - 3) + s ** (1 - 0))))
    assert switch == pytest.approx(1 / (1 + s ** (3 - 1) / a + s ** (3 - 0)))


@pytest.mark.parametrize(
    ("rule", "counts", "expected"),
    [
        (ColorRule("bayes_flat"), [1, 3, 0], [2 / 11, 8 / 11, 1 / 11]),
        (ColorRule("majority"), [0, 2, 2], [0, 0.5, 0.5]),
        (ColorRule("voter"), [1, 3, 0], [0.25, 0.75, 0]),
        (ColorRule("voter", voter_uniform=True), [1, 3, 0], [0.5, 0.5, 0]),
        (ColorRule("voter"), [0, 0], [0.5, 0.5]),
        (ColorRule("random"), [4, 0], [0.5, 0.5]),
        (MEASURED, [0, 1, 3], [0.4, 0.15, 0.45]),
    ],
)
def test_worked_examples(rule, counts, expected):
    assert rule.chances(counts, 0) == pytest.approx(expected)


def test_codes_keep_the_clue_and_sample_the_rule_elsewhere():
    rng = Random(0)
    assert {first_code("R.", "RBY", rng) for _ in range(50)} == {"RR", "RB", "RY"}
    seen = ["BB", "BB", "BB", "BY"]
    codes = Counter(next_code(ColorRule(), "R.", "RY", seen, "RBY", rng) for _ in range(4000))
    shares = [codes[code] / 4000 for code in ("RR", "RB", "RY")]
    assert shares == pytest.approx(ColorRule().chances([0, 3, 1], 2), abs=0.03)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"model": "bays"}, "did you mean bayes"),
        ({"s": 0}, "s must be"),
        ({"a": float("nan")}, "a must be"),
        ({"model": "measured"}, "needs a table"),
        ({"model": "measured", "stay": (2,), "switch": (0,)}, "from 0 to 1"),
    ],
)
def test_bad_rules_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        ColorRule(**given)
