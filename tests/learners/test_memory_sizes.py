import math
from collections import Counter
from random import Random

import pytest

from models.errors import InputError
from models.learners import draw_memory, memory_chances


@pytest.mark.parametrize(("mean", "sd"), [(12, 2), (6, 3), (30.5, 0.4)])
def test_sizes_are_normal_rounded_down_and_at_least_five(mean, sd):
    rng, draws = Random(0), 4000
    defined = Counter(max(5, math.floor(rng.gauss(mean, sd))) for _ in range(draws))
    drawn = Counter(draw_memory(rng, mean, sd) for _ in range(draws))
    chances = memory_chances(mean, sd)
    assert sum(chances.values()) == pytest.approx(1)
    for size, chance in chances.items():
        assert [defined[size] / draws, drawn[size] / draws] == pytest.approx(
            [chance] * 2, abs=0.032
        )


def test_no_spread_fixes_the_size_even_below_five():
    assert memory_chances(3, 0) == {3: 1}


@pytest.mark.parametrize(
    ("mean", "sd"), [(0, 0), (12, -1), (math.nan, 2), (12, math.inf), (7.5, 0), (3, 2), (5000, 0)]
)
def test_an_impossible_distribution_is_refused(mean, sd):
    with pytest.raises(InputError, match="memory"):
        memory_chances(mean, sd)
