"""Our own model of people in the name game, fitted to their choices in the published trials.

docs/fitting.md explains each term, and gives the command that finds these values.
"""

from dataclasses import dataclass

from models.learners.dice import Dice
from models.learners.mind import NO_NAME, Mind, add, forget, parameter, per_name

STOCK = 250  # names, weighted 1/rank: first answers are then about as varied as people's


@dataclass(slots=True)
class Person(Mind):
    retention: float = parameter(0.797, 0, 1)
    baseline: float = parameter(0.133, 0, 10)
    recency: float = parameter(3.07, 0, 100)
    repetition: float = parameter(1.245, 0, 100)
    novelty: float = parameter(5.212, 0, 100)

    familiarity: list[float] = per_name()  # noqa: RUF009
    previous: int = NO_NAME  # `heard`, until `hear` has dealt with the next name
    twice: bool = False  # the partner's last name was also the one before
    missed: bool = False
    invented: float = 0.0  # answers to a mismatch that were a new name
    reused: float = 0.0  # and the rest of them


def weigh(mind: Person, name: int) -> float:
    weight = mind.baseline + mind.familiarity[name] ** 2
    if name == mind.heard:
        return weight * mind.recency * (mind.repetition if mind.twice else 1.0)
    return weight * mind.recency if name == mind.said else weight


def weigh_new(mind: Person) -> float:
    return mind.novelty * (mind.invented + 0.5) / (mind.reused + 1)


def hear(mind: Person, said: int, heard: int, dice: Dice) -> None:
    if said == NO_NAME and mind.size == 0:
        add(mind, heard)  # a first idea, which nobody has said
        return
    for place in range(mind.size):
        mind.familiarity[mind.queue[place]] *= mind.retention
    if said != NO_NAME:
        mind.invented += mind.missed and mind.counts[said] == 0
        mind.reused += mind.missed and mind.counts[said] > 0
        _meet(mind, said)
    _meet(mind, heard)
    mind.twice, mind.previous, mind.missed = mind.previous == heard, heard, said != heard


def _meet(mind: Person, name: int) -> None:
    """Memory holds each name once. When it is full, the least familiar makes way."""
    if mind.counts[name] == 0:
        if mind.size == mind.capacity:
            faintest = mind.queue[0]
            for place in range(1, mind.size):
                if mind.familiarity[mind.queue[place]] < mind.familiarity[faintest]:
                    faintest = mind.queue[place]
            forget(mind, faintest)
            mind.familiarity[faintest] = 0.0
        add(mind, name)
    mind.familiarity[name] += 1
