"""For tipping only: say the old name while believing that it is at least as likely to be dominant.

Each name heard moves that belief a fraction `learning_rate` of the way to the posterior. Memory
holds the old name, which is the first one heard, and then its latest rival.
"""

import math

from models.learners.dice import Dice
from models.learners.mind import Mind, add, forget

LIKELIHOOD = 0.95  # of hearing the name that is truly dominant


def say(mind: Mind, dice: Dice) -> int:
    return mind.queue[0 if log_odds(mind) >= 0 else mind.size - 1]


def hear(mind: Mind, said: int, heard: int, dice: Dice) -> None:
    if mind.size == 0:
        add(mind, heard)
        return
    if mind.counts[heard] == 0:
        if mind.size == 2:
            forget(mind, mind.queue[1])
        add(mind, heard)

    if_old = LIKELIHOOD if heard == mind.queue[0] else 1 - LIKELIHOOD
    belief = (1 + math.tanh(log_odds(mind) / 2)) / 2
    expected = belief * if_old + (1 - belief) * (1 - if_old)
    kept, rate = (1 - mind.learning_rate) * expected, mind.learning_rate
    mind.evidence += math.log((kept + rate * if_old) / (kept + rate * (1 - if_old)))


def log_odds(mind: Mind) -> float:
    """Belief in the old name. As a probability it would round to 1, and never move again."""
    return math.log(mind.prior / (1 - mind.prior)) + mind.evidence
