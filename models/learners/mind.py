"""A learner's state, and the steps that rules are made of.

Invariants: `queue[:size]` holds the remembered names, oldest first, and `counts[name]` is the
number of copies there. Only `add`, `forget` and `clear` change them.
"""

import math
from dataclasses import Field, dataclass, field, fields
from typing import Any, NamedTuple

from models.learners.dice import Dice

NO_NAME = -1
NEW_NAME = -2  # what a rule says for a name that it does not know yet


@dataclass(slots=True)
class Mind:
    """Only numbers and flat sequences, so that a NumPy record can stand in for it under numba.

    A rule declares its parameters, and any numbers that it keeps, in a subclass.
    """

    capacity: int
    threshold: float
    penalize: bool
    bag: bool
    random_ties: bool
    threshold_noise: float
    habit: float
    lapse: float
    random_pick: float
    runner_up: float
    prior: float
    learning_rate: float

    queue: list[int]  # `capacity` places
    counts: list[int]  # a place for every name
    size: int = 0
    said: int = NO_NAME  # one's own last answer
    heard: int = NO_NAME  # the last answer of a partner
    matched: bool = False  # in the last round
    evidence: float = 0.0  # a number for the rule to keep


class Parameter(NamedTuple):
    usual: float  # an int if only whole numbers will do
    low: float
    high: float


def parameter(usual: float, low: float, high: float) -> Any:
    """Declares a number that `coordlab fit` can estimate, with its value until then."""
    if not -math.inf < low <= usual <= high < math.inf or low == high:
        raise ValueError("give parameter(value, low, high), with the value in that finite range")
    return field(default=usual, metadata={"range": (low, high)})


def per_name() -> Any:
    """Declares a number for each name, which starts at 0."""
    return field(default_factory=list, metadata={"per_name": True})


def own_fields(kind: type[Mind]) -> tuple[Field[Any], ...]:
    return fields(kind)[len(fields(Mind)) :]


def is_whole(declared: Field[Any]) -> bool:
    return declared.type in (int, "int")


def parameters(kind: type[Mind]) -> dict[str, Parameter]:
    declared: list[Any] = [one for one in own_fields(kind) if "range" in one.metadata]
    return {
        one.name: Parameter((int if is_whole(one) else float)(one.default), *one.metadata["range"])
        for one in declared
    }


def name_fields(kind: type[Mind]) -> list[str]:
    return [one.name for one in own_fields(kind) if "per_name" in one.metadata]


def knows(mind: Mind, name: int) -> bool:
    """Any other name is a new one."""
    return mind.counts[name] > 0 or name == mind.said


def add(mind: Mind, name: int) -> None:
    place = mind.size
    mind.counts[name] += 1
    mind.queue[place] = name
    mind.size = place + 1


def forget(mind: Mind, name: int) -> None:
    """Drop the oldest copy of a name that is in memory."""
    left = mind.size - 1
    close_gap(mind.queue, left, name)
    mind.counts[name] -= 1
    mind.size = left


def close_gap(queue: list[int], left: int, name: int) -> None:
    """Take out the name's first copy, which leaves `left` names. The queue keeps its length."""
    queue.append(queue.pop(queue.index(name, 0, left + 1)))


def clear(mind: Mind) -> None:
    for place in range(mind.size):
        mind.counts[mind.queue[place]] = 0
    mind.size = 0


def remember(mind: Mind, said: int, heard: int, dice: Dice) -> None:
    """Add the heard name. What makes way for it depends on the update: penalize, buffer or bag."""
    if mind.counts[heard] == mind.capacity:
        return  # a memory that is full of this name would stay as it is
    # `&` and `|` in place of `and` and `or` spare the compiled code some unpredictable branches.
    penalized = mind.penalize & (said != heard) & (said != NO_NAME) & (mind.counts[said] > 0)
    oldest = mind.queue[0]
    if penalized | (mind.size == mind.capacity):
        if mind.bag and not penalized:
            oldest = draw(mind, dice)
        forget(mind, said if penalized else oldest)
    add(mind, heard)


def draw(mind: Mind, dice: Dice) -> int:
    """A name from memory, in proportion to its frequency."""
    return mind.queue[dice.roll(mind.size)]


def draw_distinct(mind: Mind, fewest: int, dice: Dice) -> int:
    """One of the names with at least `fewest` copies, each as likely. A lone one needs no roll."""
    names = 0
    for place in range(mind.size):
        names += _stands_for_name(mind, place, fewest)
    to_pass = dice.roll(names) if names > 1 else 0
    for place in range(mind.size):
        to_pass -= _stands_for_name(mind, place, fewest)
        if to_pass < 0:
            return mind.queue[place]
    return NO_NAME


def _stands_for_name(mind: Mind, place: int, fewest: int) -> bool:
    """Is this the first copy of a name that is frequent enough?"""
    name, first = mind.queue[place], 0
    while mind.queue[first] != name:
        first += 1
    return first == place and mind.counts[name] >= fewest


def most_frequent(mind: Mind, apart_from: int) -> int:
    """The most frequent name, and of several the one heard last. NO_NAME if there is none."""
    best, most = NO_NAME, 0
    for place in range(mind.size - 1, -1, -1):
        name = mind.queue[place]
        if mind.counts[name] > most and name != apart_from:
            best, most = name, mind.counts[name]
            if 2 * most >= mind.size:
                break  # no other name can have more
    return best
