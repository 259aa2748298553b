"""The models by name, and what is the same for all of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from models.learners import bayes, fitted, imitate, threshold
from models.learners.dice import Dice
from models.learners.mind import NEW_NAME, NO_NAME, Mind, draw_distinct, most_frequent, remember
from models.learners.weighing import by_weight, never_new

Say = Callable[[Any, Dice], int]
Hear = Callable[[Any, int, int, Dice], None]

TRIES = 20  # to think of a new name, after which a known one will do


@dataclass(frozen=True)
class Rule:
    """`say` is never given an empty memory, and leaves it alone. `hear` is never given a blank."""

    say: Say = threshold.say
    hear: Hear = remember
    threshold: Callable[[int], float] = threshold.never
    least_memory: int = 1
    tipping_only: bool = False
    name: str = "own"
    mind: type[Mind] = Mind
    chance: Callable[[Mind, int], float] | None = None  # where `say` need not be followed for it
    stock: int = 0  # how many names it can think of, if that is not left to the study
    values: tuple[tuple[str, Any], ...] = ()  # of options and parameters, from a fit

    def having(self, values: Mapping[str, Any]) -> Rule:
        """The same rule with these values, and its own for the rest."""
        return replace(self, values=tuple({**dict(self.values), **values}.items()))


def weighing_rule(name: str, weigh: Any, weigh_new: Any = never_new, **rest: Any) -> Rule:
    say, chance = by_weight(weigh, weigh_new)
    stock = 0 if weigh_new is never_new else fitted.STOCK
    return Rule(say, name=name, chance=chance, stock=stock, **rest)


_RULES = (
    Rule(name="tp", threshold=threshold.tolerance_principle),
    Rule(name="two_thirds", threshold=threshold.two_thirds),
    Rule(name="optimize", threshold=threshold.at_once),
    Rule(name="luce", threshold=threshold.never),
    Rule(imitate.say, imitate.hear, name="imitate"),
    Rule(bayes.say, bayes.hear, least_memory=2, tipping_only=True, name="bayes"),
    weighing_rule("fitted", fitted.weigh, fitted.weigh_new, hear=fitted.hear, mind=fitted.Person),
)
RULES = {rule.name: rule for rule in _RULES}


def speak(say: Say, mind: Mind, dice: Dice) -> int:
    """The rule's name, unless a lapse, habit or a slip comes first."""
    if mind.size == 0:
        return NO_NAME
    if mind.lapse > 0 and dice.flip(mind.lapse):
        return NEW_NAME
    if mind.habit > 0 and mind.said != NO_NAME and dice.flip(mind.habit):
        return mind.said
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
    mind.matched = (said == heard) & (heard != NO_NAME)
    if heard != NO_NAME:
        mind.heard = heard
        hear(mind, said, heard, dice)


def establish(hear: Hear, mind: Mind, name: int, dice: Dice) -> None:
    """Start an empty mind on a convention: a memory full of the name, and belief at its prior."""
    for _ in range(mind.capacity):
        listen(hear, mind, name, name, dice)
    mind.evidence = 0.0
