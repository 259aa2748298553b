"""Mind-reading predictions for a rule that keeps numbers, whose minds are too many to follow."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from models.learners.mind import Mind
from models.learners.rules import Hear, Rule, Say, listen
from models.simulation.compiler import compiled
from models.simulation.compiler.native import DICE, fill, mind_record
from models.simulation.exact import RED, guess
from models.simulation.name_game.population import behavior

LEARNERS = 200_000  # in all, for a standard error near 0.001


def sampled_curve(rule: Rule, blank: Mind, signals: list[int], share: float) -> list[float]:
    """That share's part of the chance of red in each round. The dice are the same every time."""
    minds = np.zeros(2, mind_record(blank.capacity, 2, [rule.mind]))
    fill(minds, blank)
    learners, reds = 1 + round(LEARNERS * share), np.zeros(len(signals))
    arguments = minds, np.array(signals), learners, np.array([(blank.capacity,)], DICE), reds
    compiled(_kernel(*behavior([rule])), *arguments)(*arguments)
    return [share * red / learners for red in reds.tolist()]


@cache
def _kernel(say: Say, hear: Hear) -> Callable[..., None]:
    def play(minds: Any, signals: Any, learners: int, dice: Any, reds: Any) -> None:
        for _ in range(learners):
            minds[0] = minds[1]
            for index in range(len(signals)):
                said = guess(say, minds[0], dice[0])
                reds[index] += said == RED
                listen(hear, minds[0], said, signals[index], dice[0])

    return play
