"""One learner with real names, for live bots and for replaying people."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from models.learners.dice import EveryRoll, RandomDice, SeededDice, distribution
from models.learners.mind import NO_NAME
from models.learners.options import kept_rule, new_mind
from models.learners.rules import Rule, establish, listen, speak


class Learner:
    """Names are any hashable values, and None is no answer. `options` are those of `Options`.

    `seed` matters only where hearing involves chance, as with `update="bag"`. The same seed and
    history always give an equal learner.
    """

    def __init__(self, model: str | Rule, *, seed: int = 0, **options: Any) -> None:
        self.rule = kept_rule(model)
        self._mind = new_mind(self.rule, **options)
        self._dice = SeededDice(seed)
        self._names: list[Any] = []
        self._numbers: dict[Hashable, int] = {}

    @property
    def remembered(self) -> list[Any]:
        """The names in memory, oldest first."""
        return [self._names[number] for number in self._mind.queue[: self._mind.size]]

    def establish(self, name: Hashable) -> None:
        """Start a new learner on an established convention."""
        establish(self.rule.hear, self._mind, self._number(name), self._dice)

    def hear(self, said: Hashable | None, heard: Hashable | None) -> None:
        listen(self.rule.hear, self._mind, self._number(said), self._number(heard), self._dice)

    def chances(self) -> dict[Any, float]:
        """The chance of saying each name next. Empty while the memory is."""
        chances = distribution(partial(speak, self.rule.say, self._mind))
        return {self._names[number]: p for number, p in chances.items() if number != NO_NAME}

    def choose(self, rng: Random) -> Any:
        """A name drawn from `chances`, or None while the memory is empty."""
        return self._name(speak(self.rule.say, self._mind, RandomDice(rng)))

    def committed(self) -> Any:
        """The name that the rule gives without drawing or breaking a tie, or else None."""
        dice = EveryRoll()
        number = speak(self.rule.say, replace(self._mind, random_ties=True), dice)
        return None if dice.rolls else self._name(number)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Learner) and self._state() == other._state()

    def __repr__(self) -> str:
        return f"<Learner remembering {self.remembered}>"

    def _state(self) -> tuple[Any, ...]:
        """Everything that bears on what comes next, whatever numbers the names were given."""
        unnumbered = replace(self._mind, queue=[], counts=[], said=NO_NAME)
        return self.rule, unnumbered, self.remembered, self._name(self._mind.said), self._dice

    def _number(self, name: Hashable | None) -> int:
        if name is None:
            return NO_NAME
        if name not in self._numbers:
            self._numbers[name] = len(self._names)
            self._names.append(name)
            self._mind.counts.append(0)
        return self._numbers[name]

    def _name(self, number: int) -> Any:
        return None if number == NO_NAME else self._names[number]
