"""The minds of a run, as records for compiled code, and the rules that they follow."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.errors import InputError
from models.learners.catalog import find_model
from models.learners.memory_sizes import memory_chances
from models.learners.mind import NEW_NAME, NO_NAME, Mind, clear, knows
from models.learners.options import new_mind
from models.learners.own_rules import MUST_SAY
from models.learners.rules import RULES, TRIES, Hear, Rule, Say, establish, listen
from models.simulation.compiler.native import fill, mind_record
from models.simulation.name_game.setups import Setup, apportion

OLD_NAME = 0
MAX_BYTES = 1_000_000_000  # of minds, which each processor has its own copy of


class Population(NamedTuple):
    minds: NDArray[Any]
    blanks: NDArray[Any]  # an empty mind for each rule, if any keeps numbers of its own
    capacities: NDArray[np.int64]  # the memory sizes that can be drawn
    capacity_table: NDArray[Any]
    draws_capacity: NDArray[np.bool_]  # by rule
    thresholds: NDArray[np.float64]  # by rule and memory size
    name_table: NDArray[Any]  # of first names and new ones
    established: bool


def new_population(setup: Setup) -> tuple[Population, tuple[Rule, ...]]:
    """The rules are in the order that a mind's `rule` counts them. Bots' come last."""
    sizes, people = memory_chances(setup.memory, setup.memory_sd), setup.mixture
    seats = setup.players - setup.learners
    bots = apportion(find_model(setup.bot_model), seats) if setup.has_bots else {}
    rules, counts = (*people, *bots), [*people.values(), *bots.values()]
    empty = [new_mind(rule, **setup.learner_options) for rule in people]
    empty += [new_mind(rule, memory=setup.bot_memory) for rule in bots]
    memory = max(*sizes, *(mind.capacity for mind in empty))
    blanks = np.zeros(len(rules), mind_record(memory, setup.names + 1, map(type, empty)))
    if blanks.itemsize * sum(counts) > MAX_BYTES:
        raise InputError("these minds would take over 1 GB; lower players or names")
    blanks["rule"] = range(len(rules))
    for kind, mind in enumerate(empty):
        fill(blanks[kind : kind + 1], mind)
    varied = [len(sizes) > 1 and "memory" not in dict(rule.values) for rule in people]
    population = Population(
        np.repeat(blanks, counts),
        blanks if any(rule.mind is not Mind for rule in rules) else blanks[:0],
        np.array(list(sizes), np.int64),
        _alias_table(list(sizes.values())),
        np.array(varied + [False] * len(bots)),
        np.array([[rule.threshold(size) for size in sizes] for rule in rules], np.float64),
        _alias_table([1 if setup.closed_list else 1 / n for n in range(1, setup.names + 1)]),
        setup.start == "established",
    )
    return population, rules


def begin(hear: Hear, population: Population, dice: Any) -> None:
    """Give each mind its size, and the old name or one first name."""
    for player in range(len(population.minds)):
        mind = population.minds[player]
        if len(population.blanks):
            population.minds[player] = population.blanks[mind.rule]
        clear(mind)
        mind.said, mind.evidence = NO_NAME, 0.0
        if population.draws_capacity[mind.rule]:
            size = _draw(population.capacity_table, dice)
            mind.capacity = population.capacities[size]
            mind.threshold = population.thresholds[mind.rule, size]
        if population.established:
            establish(hear, mind, OLD_NAME, dice)
        else:
            listen(hear, mind, NO_NAME, _draw(population.name_table, dice), dice)


def spell_out(name: int, population: Population, mind: Any, dice: Any) -> int:
    """What a rule said, with a name from the stock in place of NEW_NAME."""
    if name == NEW_NAME:
        for _ in range(TRIES):
            name = _draw(population.name_table, dice)
            if not knows(mind, name):
                break
    return name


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


def behavior(rules: Sequence[Rule]) -> tuple[Say, Hear]:
    """One `say` and one `hear` that follow whichever of the rules a mind has."""
    return _behavior(tuple((rule.say, rule.hear) for rule in rules))


@cache
def _behavior(rules: tuple[tuple[Say, Hear], ...], first: int = 0) -> tuple[Say, Hear]:
    ours = [(rule.say, rule.hear) for rule in RULES.values()]
    say, hear = rules[first] if rules[first] in ours else _guarded(*rules[first])
    if len(set(rules[first:])) == 1:
        return say, hear
    other_say, other_hear = _behavior(rules, first + 1)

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
        if name != NEW_NAME and not (0 <= name < len(mind.counts) and knows(mind, name)):
            raise IndexError(MUST_SAY)
        return name

    def guarded_hear(mind: Any, said: int, heard: int, dice: Any) -> None:
        hear(mind, said, heard, dice)
        if not 0 < mind.size <= mind.capacity:
            raise IndexError("hear must leave between one name and `capacity` names in memory")

    return guarded_say, guarded_hear
