"""The minds of a run, as records for compiled code, and the rules that they follow."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.learners.memory_sizes import memory_chances
from models.learners.mind import NO_NAME, clear
from models.learners.options import find_rule, new_mind
from models.learners.rules import RULES, Hear, Rule, Say, establish, listen
from models.simulation.compiler.native import fill, mind_record
from models.simulation.name_game.setups import Setup

OLD_NAME = 0


class Population(NamedTuple):
    minds: NDArray[Any]
    learners: int  # any further minds are bots'
    capacities: NDArray[np.int64]  # the memory sizes that can be drawn
    capacity_table: NDArray[Any]
    thresholds: NDArray[np.float64]  # by rule and memory size
    name_table: NDArray[Any]  # of first names
    established: bool


def new_population(setup: Setup) -> tuple[Population, tuple[Rule, ...]]:
    """The rules are in the order that a mind's `rule` counts them."""
    sizes = memory_chances(setup.memory, setup.memory_sd)
    names = 1 if setup.start == "established" else setup.names
    groups = [(model, count, setup.learner_options) for model, count in setup.mixture.items()]
    if setup.has_bots:
        bots = setup.players - setup.learners
        groups.append((setup.bot_model, bots, {"memory": setup.bot_memory}))
    rules = tuple(find_rule(model) for model, _, _ in groups)
    kinds = np.repeat(range(len(groups)), [count for _, count, _ in groups])
    minds = np.zeros(len(kinds), mind_record(max(*sizes, setup.bot_memory), names + 1))
    minds["rule"] = kinds
    for kind, (rule, (_, _, options)) in enumerate(zip(rules, groups, strict=True)):
        first, end = np.searchsorted(kinds, [kind, kind + 1])
        fill(minds[first:end], new_mind(rule, **options))
    population = Population(
        minds,
        setup.learners,
        np.array(list(sizes), np.int64),
        _alias_table(list(sizes.values())),
        np.array([[rule.threshold(size) for size in sizes] for rule in rules], np.float64),
        _alias_table([1 if setup.closed_list else 1 / rank for rank in range(1, names + 1)]),
        setup.start == "established",
    )
    return population, rules


def begin(hear: Hear, population: Population, dice: Any) -> None:
    """Give each mind its size, and the old name or one first name."""
    for player in range(len(population.minds)):
        mind = population.minds[player]
        clear(mind)
        mind.said, mind.evidence = NO_NAME, 0.0
        if len(population.capacities) > 1 and player < population.learners:
            size = _draw(population.capacity_table, dice)
            mind.capacity = population.capacities[size]
            mind.threshold = population.thresholds[mind.rule, size]
        if population.established:
            establish(hear, mind, OLD_NAME, dice)
        else:
            listen(hear, mind, NO_NAME, _draw(population.name_table, dice), dice)


def _alias_table(weights: Sequence[float]) -> NDArray[Any]:
    """Walker's method: each place keeps a roll with some chance, and otherwise passes it on."""
    keep = (np.array(weights) * len(weights) / sum(weights)).tolist()
    alias = list(range(len(keep)))
    small, large = ([i for i in alias if (keep[i] < 1) == wanted] for wanted in (True, False))
    while small and large:
        place = small.pop()
        alias[place] = large[-1]
        keep[large[-1]] -= 1 - keep[place]
        if keep[large[-1]] < 1:
            small.append(large.pop())
    return np.array(list(zip(keep, alias, strict=True)), [("keep", "f8"), ("alias", "i8")])


def _draw(table: NDArray[Any], dice: Any) -> int:
    place: int = dice.roll(len(table))
    alias: int = table[place].alias
    return place if dice.flip(table[place].keep) else alias


@cache
def behavior(rules: tuple[Rule, ...], first: int = 0) -> tuple[Say, Hear]:
    """One `say` and one `hear` that follow whichever of the rules a mind has."""
    rule = rules[first]
    say, hear = (rule.say, rule.hear) if rule in RULES.values() else _guarded(rule.say, rule.hear)
    if all((other.say, other.hear) == (rule.say, rule.hear) for other in rules[first:]):
        return say, hear
    other_say, other_hear = behavior(rules, first + 1)

    def either_say(mind: Any, dice: Any) -> int:
        return say(mind, dice) if mind.rule == first else other_say(mind, dice)

    def either_hear(mind: Any, said: int, heard: int, dice: Any) -> None:
        if mind.rule == first:
            hear(mind, said, heard, dice)
        else:
            other_hear(mind, said, heard, dice)

    return either_say, either_hear


def _guarded(say: Say, hear: Hear) -> tuple[Callable[..., int], Callable[..., None]]:
    """Compiled code would carry on with nonsense where Python stops, so check a new rule's work."""

    def guarded_say(mind: Any, dice: Any) -> int:
        name = say(mind, dice)
        if not (0 <= name < len(mind.counts) and (mind.counts[name] > 0 or name == mind.said)):
            raise IndexError("say must give a name from memory, or the learner's own last name")
        return name

    def guarded_hear(mind: Any, said: int, heard: int, dice: Any) -> None:
        hear(mind, said, heard, dice)
        if not 0 < mind.size <= mind.capacity:
            raise IndexError("hear must leave between one name and `capacity` names in memory")

    return guarded_say, guarded_hear
