"""Rules that give each name a weight, and say one in proportion to it.

The names are those in memory, one's own last name, and a new one.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from models.learners.dice import Dice
from models.learners.mind import NEW_NAME, NO_NAME, Mind


class Weighing(NamedTuple):
    say: Callable[[Mind, Dice], int]
    chance: Callable[[Mind, int], float]  # of a known name or NEW_NAME, with no dice to follow


def never_new(mind: Mind) -> float:
    return 0.0


@cache
def by_weight(weigh: Callable[[Any, int], float], weigh_new: Callable[[Any], float]) -> Weighing:
    def of_copy(mind: Mind, place: int) -> float:
        name = mind.queue[place]
        return _checked(weigh(mind, name)) / mind.counts[name]

    def of_unremembered_own(mind: Mind) -> float:
        unremembered = mind.said != NO_NAME and mind.counts[mind.said] == 0
        return _checked(weigh(mind, mind.said)) if unremembered else 0.0

    def of_memory(mind: Mind) -> float:
        total = 0.0
        for place in range(mind.size):
            total += of_copy(mind, place)
        return total

    def say(mind: Mind, dice: Dice) -> int:
        new, own = _checked(weigh_new(mind)), of_unremembered_own(mind)
        left = _some(new + own + of_memory(mind))
        if _takes(dice, new, left):
            return NEW_NAME
        left -= new
        if _takes(dice, own, left):
            return mind.said
        left -= own
        for place in range(mind.size - 1, 0, -1):
            weight = of_copy(mind, place)
            if _takes(dice, weight, left):
                return mind.queue[place]
            left -= weight
        return mind.queue[0]

    def chance(mind: Mind, name: int) -> float:
        new = _checked(weigh_new(mind))
        total = _some(new + of_unremembered_own(mind) + of_memory(mind))
        return (new if name == NEW_NAME else weigh(mind, name)) / total

    return Weighing(say, chance)


def _takes(dice: Dice, weight: float, left: float) -> bool:
    return weight > 0 and (weight >= left or dice.flip(weight / left))


def _checked(weight: float) -> float:
    if not 0 <= weight < math.inf:
        raise IndexError("a weight must be a finite number, and not negative")
    return weight


def _some(total: float) -> float:
    if total == 0:
        raise IndexError("some name must have a weight above 0")
    return total
