"""A rule's only source of randomness: rolled to sample it, or enumerated for its exact chances."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from random import Random
from typing import Protocol


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """One of 0 to `sides` - 1, each as likely."""

    def flip(self, chance: float) -> bool:
        """True with that chance."""


def pick(dice: Dice, options: int) -> int:
    """As `dice.roll`, but a lone option is no draw, so a rule that gives it is committed."""
    return dice.roll(options) if options > 1 else 0


@dataclass
class RandomDice:
    rng: Random

    def roll(self, sides: int) -> int:
        return self.rng.randrange(sides)

    def flip(self, chance: float) -> bool:
        return self.rng.random() < chance


@dataclass
class SeededDice:
    """Dice whose whole state is one number, so that the same history gives an equal learner."""

    seed: int

    def roll(self, sides: int) -> int:
        return self._advance().randrange(sides)

    def flip(self, chance: float) -> bool:
        return self._advance().random() < chance

    def _advance(self) -> Random:
        rng = Random(self.seed)
        self.seed = rng.getrandbits(64)
        return rng


class EveryRoll:
    """Dice that show each possible series of results in turn, like an odometer."""

    def __init__(self) -> None:
        self.turns_left: list[int] = []  # for each roll in the series; also the face that it shows
        self.rolls = 0
        self.chance = 1.0

    def roll(self, sides: int) -> int:
        self.chance /= sides
        return self._face(sides)

    def flip(self, chance: float) -> bool:
        if not 0 < chance < 1:
            return chance >= 1
        heads = self._face(2) == 1
        self.chance *= chance if heads else 1 - chance
        return heads

    def next_series(self) -> bool:
        self.rolls, self.chance = 0, 1.0
        while self.turns_left:
            if turns := self.turns_left.pop():
                self.turns_left.append(turns - 1)
                return True
        return False

    def _face(self, sides: int) -> int:
        if self.rolls == len(self.turns_left):
            self.turns_left.append(sides - 1)
        self.rolls += 1
        return self.turns_left[self.rolls - 1]


def distribution[Outcome: Hashable](play: Callable[[Dice], Outcome]) -> dict[Outcome, float]:
    """The exact chance of each thing that `play` can return."""
    dice, chances = EveryRoll(), dict[Outcome, float]()
    while True:
        outcome = play(dice)
        chances[outcome] = chances.get(outcome, 0.0) + dice.chance
        if not dice.next_series():
            total = sum(chances.values())  # so that a certainty is exactly 1
            return {outcome: chance / total for outcome, chance in chances.items()}
