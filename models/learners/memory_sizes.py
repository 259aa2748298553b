"""How memory varies between people: normal, rounded down, and at least 5."""

import math
from random import Random
from statistics import NormalDist

from models.errors import InputError
from models.learners.options import MAX_MEMORY

SMALLEST = 5
REACH = 6  # in standard deviations; the one person in a billion beyond it joins the last size


def memory_chances(mean: float = 12, sd: float = 2) -> dict[int, float]:
    """The chance of each memory size. With `sd` 0 everyone has `mean`, which may be below 5."""
    if not (mean >= 1 and sd >= 0):
        raise InputError(f"memory must be at least 1 and its SD at least 0, not {mean} and {sd}")
    if mean + REACH * sd > MAX_MEMORY:
        raise InputError(f"memory plus {REACH} times its SD must be at most {MAX_MEMORY}")
    if sd == 0:
        if mean != int(mean):
            raise InputError(f"a fixed memory is a whole number, not {mean}")
        return {int(mean): 1.0}
    if mean < SMALLEST:
        raise InputError(
            f"a memory that varies is at least {SMALLEST}; for {mean:g}, set its SD to 0"
        )
    first = max(SMALLEST, math.floor(mean - REACH * sd))
    sizes = range(first, math.floor(mean + REACH * sd) + 1)
    below = [0.0, *map(NormalDist(mean, sd).cdf, sizes[1:]), 1.0]
    return {size: below[index + 1] - below[index] for index, size in enumerate(sizes)}


def draw_memory(rng: Random, mean: float = 12, sd: float = 2) -> int:
    chances = memory_chances(mean, sd)
    return rng.choices(list(chances), list(chances.values()))[0]
