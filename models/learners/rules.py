"""The models by name, and what is the same for all of them."""

from collections.abc import Callable
from dataclasses import dataclass

from models.learners import bayes, imitate, threshold
from models.learners.dice import Dice
from models.learners.mind import NO_NAME, Mind, draw_distinct, most_frequent, remember

Say = Callable[[Mind, Dice], int]
Hear = Callable[[Mind, int, int, Dice], None]


@dataclass(frozen=True)
class Rule:
    """`say` is never given an empty memory, and leaves it alone. `hear` is never given a blank."""

    say: Say
    hear: Hear = remember
    threshold: Callable[[int], float] = threshold.never
    least_memory: int = 1
    tipping_only: bool = False


RULES = {
    "tp": Rule(threshold.say, threshold=threshold.tolerance_principle),
    "two_thirds": Rule(threshold.say, threshold=threshold.two_thirds),
    "optimize": Rule(threshold.say, threshold=threshold.at_once),
    "luce": Rule(threshold.say, threshold=threshold.never),
    "imitate": Rule(imitate.say, imitate.hear),
    "bayes": Rule(bayes.say, bayes.hear, least_memory=2, tipping_only=True),
}


def speak(say: Say, mind: Mind, dice: Dice) -> int:
    """The rule's name, but for slips: a random pick from memory or, failing that, the runner-up."""
    if mind.size == 0:
        return NO_NAME
    if mind.random_pick > 0 and dice.flip(mind.random_pick):
        return draw_distinct(mind, 1, dice)
    if mind.runner_up > 0 and dice.flip(mind.runner_up):
        second = most_frequent(mind, most_frequent(mind, NO_NAME))
        if second != NO_NAME:
            return second
    return say(mind, dice)


def listen(hear: Hear, mind: Mind, said: int, heard: int, dice: Dice) -> None:
    """Learn from an interaction. A partner who gave no answer changes no memory."""
    if said != NO_NAME:
        mind.said = said
    if heard != NO_NAME:
        hear(mind, said, heard, dice)


def establish(hear: Hear, mind: Mind, name: int, dice: Dice) -> None:
    """Start an empty mind on a convention: a memory full of the name, and belief at its prior."""
    for _ in range(mind.capacity):
        listen(hear, mind, name, name, dice)
    mind.evidence = 0.0
