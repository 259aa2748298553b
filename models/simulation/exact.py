"""Exact mind-reading predictions: every memory that a learner can reach, with its probability.

Each round the learner guesses, hears the signal and updates. The final answer is one more guess.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

from models.errors import InputError
from models.learners import Rule, memory_chances, threshold
from models.learners.catalog import Model, find_model, is_tipping_only
from models.learners.dice import Dice, distribution
from models.learners.mind import NEW_NAME, NO_NAME, Mind, knows, remember
from models.learners.options import new_mind
from models.learners.rules import Say, listen, speak
from models.sequences import parse_sequence

MODELS = ("tp", "two_thirds", "optimize", "luce")

RED, BLUE = 0, 1
NEGLIGIBLE = 1e-14  # a memory less likely than this is not followed
MAX_WORK = 12_000_000  # summed cubes of the memory sizes, which the time taken follows
MAX_MEMORIES = 50_000  # at one size, for a rule whose memories must be followed one by one

type Step[State] = tuple[float, dict[State, float]]  # the chances of red, and of each next state
Counts = tuple[int, int, int]  # reds and blues in memory, and the last guess if habit repeats it


class Memory(NamedTuple):
    queue: tuple[int, ...] = ()
    said: int = NO_NAME
    heard: int = NO_NAME
    evidence: float = 0.0


def target_curve(
    sequence: str,
    model: str | Rule | Model,
    *,
    memory: float = 12,
    memory_sd: float = 2,
    update: str = "penalize",
    ties: str = "recent",
) -> list[float]:
    """The chance of choosing R in each round, and then in the final answer."""
    shares = find_model(model)
    if is_tipping_only(shares):
        raise InputError(f"{model} models tipping only, and cannot play the mind-reading game")
    signals = ["RB".index(signal) for signal in parse_sequence(sequence)]
    signals.append(RED)  # heard after the final answer, so it changes nothing
    curve = [0.0] * len(signals)
    for rule, followers in shares.items():
        values = dict(rule.values)
        mean, sd = (values["memory"], 0) if "memory" in values else (memory, memory_sd)
        sizes = memory_chances(mean, sd)
        if sum(min(size, len(signals)) ** 3 for size in sizes) > MAX_WORK:
            raise InputError(
                f"a memory of {mean:g} with SD {sd:g} is too large to follow exactly over "
                f"{len(signals) - 1} signals; lower the memory or its SD"
            )
        only_counts_matter = (rule.say, rule.hear) == (threshold.say, remember)
        follow = _follow_counts if only_counts_matter else _follow_memories
        for size, share in sizes.items():
            player = _player(rule, size, update, ties)
            for index, red in enumerate(follow(player, signals, followers * share)):
                curve[index] += red
    return [min(red, 1.0) for red in curve]


def guess(say: Say, mind: Mind, dice: Dice) -> int:
    """A new name is the colour that is not known, or else either."""
    color = speak(say, mind, dice)
    if color == NEW_NAME and knows(mind, RED) != knows(mind, BLUE):
        return BLUE if knows(mind, RED) else RED
    return color if color >= 0 else dice.roll(2)


class Player:
    """A rule at one memory size. It keeps the steps that it works out, for the next sequence."""

    def __init__(self, rule: Rule, blank: Mind) -> None:
        self.rule, self.blank = rule, blank
        self.counts_step = cache(self._counts_step)

    def step(self, memory: Memory, signal: int) -> Step[Memory]:
        guesses = distribution(partial(guess, self.rule.say, self._mind(memory)))
        following = defaultdict[Memory, float](float)
        for said, chance in guesses.items():
            for after, p in distribution(partial(self._hear, memory, said, signal)).items():
                following[after] += chance * p
        return guesses.get(RED, 0.0), following

    def _counts_step(self, oldest: int, newest: int, signal: int, counts: Counts) -> Step[Counts]:
        queue = [oldest] * counts[oldest] + [1 - oldest] * counts[1 - oldest]
        if queue:
            del queue[-1 - queue[::-1].index(newest)]
            queue.append(newest)
        red, memories = self.step(Memory(tuple(queue), counts[2]), signal)
        following = defaultdict[Counts, float](float)
        for after, chance in memories.items():
            said = after.said if self.blank.habit or self.blank.lapse else NO_NAME
            following[after.queue.count(RED), after.queue.count(BLUE), said] += chance
        return red, following

    def _hear(self, memory: Memory, said: int, signal: int, dice: Dice) -> Memory:
        mind = self._mind(memory)
        listen(self.rule.hear, mind, said, signal, dice)
        queue = tuple(mind.queue[: mind.size])
        return Memory(queue, mind.said, mind.heard, mind.evidence)

    def _mind(self, memory: Memory) -> Mind:
        queue = memory.queue
        return replace(
            self.blank,
            queue=[*queue, *self.blank.queue[len(queue) :]],
            counts=[queue.count(RED), queue.count(BLUE)],
            size=len(queue),
            said=memory.said,
            heard=memory.heard,
            matched=memory.said == memory.heard != NO_NAME,
            evidence=memory.evidence,
        )


@lru_cache(maxsize=512)
def _player(rule: Rule, size: int, update: str, ties: str) -> Player:
    return Player(rule, new_mind(rule, 2, memory=size, update=update, ties=ties))


def _follow_memories(player: Player, signals: list[int], share: float) -> Iterator[float]:
    """For any rule."""
    if player.rule.mind is not Mind:
        from models.simulation.sampled import sampled_curve  # which loads numba

        yield from sampled_curve(player.rule, player.blank, signals, share)
        return
    memories, followed = {Memory(): share}, 0
    for signal in signals:
        followed += len(memories)
        if followed > MAX_MEMORIES:
            raise InputError(
                "this rule reaches too many different memories to follow exactly; "
                "lower the memory or shorten the sequence"
            )
        red, memories = _push(memories, partial(player.step, signal=signal))
        yield red


def _follow_counts(player: Player, signals: list[int], share: float) -> Iterator[float]:
    """For the threshold rules, which look only at the counts and at the two ends of the queue.

    Only a colour's oldest copy is ever dropped, so memory holds the latest reds and the latest
    blues, and their counts say which is oldest.
    """
    heard_in: tuple[list[int], list[int]] = [], []  # the rounds of each colour
    capacity, newest = player.blank.capacity, RED

    def step(signal: int, counts: Counts) -> Step[Counts]:
        reds, blues, _ = counts
        about_to_forget = reds and blues and reds + blues == capacity
        blue_first = about_to_forget and heard_in[BLUE][-blues] < heard_in[RED][-reds]
        return player.counts_step(BLUE if blue_first else RED, newest, signal, counts)

    memories = {(0, 0, NO_NAME): share}
    for index, signal in enumerate(signals):
        red, memories = _push(memories, partial(step, signal))
        yield red
        heard_in[signal].append(index)
        newest = signal


def _push[State: Hashable](
    states: dict[State, float], step: Callable[[State], Step[State]]
) -> tuple[float, dict[State, float]]:
    red, following = 0.0, defaultdict[State, float](float)
    for state, share in states.items():
        if share > NEGLIGIBLE:
            says_red, moves = step(state)
            red += share * says_red
            for after, chance in moves.items():
                following[after] += share * chance
    return red, following
