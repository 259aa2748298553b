"""Say the most frequent name once its count reaches a threshold; until then, draw from memory.

Four models differ only in the threshold, which depends on the memory's capacity and not on how
full it is (Guilbeault, Caplan and Yang, "A simple threshold captures the social learning of
conventions").
"""

import math

from models.learners.dice import Dice
from models.learners.mind import NO_NAME, Mind, draw, draw_distinct, most_frequent


def tolerance_principle(capacity: int) -> float:
    """A rule tolerates M / ln M exceptions among M cases."""
    return capacity - capacity / math.log(capacity) if capacity > 1 else 1


def two_thirds(capacity: int) -> float:
    return 2 * capacity / 3


def at_once(capacity: int) -> float:
    return 1


def never(capacity: int) -> float:
    return math.inf


def say(mind: Mind, dice: Dice) -> int:
    if mind.size < mind.threshold and mind.threshold_noise == 0:
        return draw(mind, dice)  # no name can have reached it, so spare the search
    leader = most_frequent(mind, NO_NAME)
    count = mind.counts[leader]
    if not _reaches_threshold(mind, count, dice):
        return draw(mind, dice)
    if mind.random_ties and 2 * count <= mind.size:
        return draw_distinct(mind, count, dice)
    return leader


def _reaches_threshold(mind: Mind, count: int, dice: Dice) -> bool:
    margin = count - mind.threshold
    if mind.threshold_noise == 0:
        return margin >= 0
    return dice.flip(math.erfc(-margin / (mind.threshold_noise * math.sqrt(2))) / 2)
