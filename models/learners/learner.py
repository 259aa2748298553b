"""One learner with real names, for live bots and for replaying people."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from models.learners.catalog import Model, kept_model
from models.learners.dice import EveryRoll, RandomDice, SeededDice, distribution
from models.learners.mind import NEW_NAME, NO_NAME, knows, name_fields
from models.learners.options import new_mind
from models.learners.rules import TRIES, Rule, establish, listen, speak


class Learner:
    """Names are any hashable values, and None is no answer.

    `options` are those of `Options`, and the rule's parameters. `seed` matters only where hearing
    involves chance, as with `update="bag"`, and in picking one rule of a mixture. The same seed
    and history always give an equal learner.
    """

    def __init__(self, model: str | Rule | Model, *, seed: int = 0, **options: Any) -> None:
        shares = kept_model(model)
        self.rule = Random(f"rule {seed}").choices(list(shares), list(shares.values()))[0]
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
        """The chance of saying each name next, and under None a new one. Empty while memory is."""
        chances = distribution(partial(speak, self.rule.say, self._mind))
        return {self._name(number): p for number, p in chances.items() if number != NO_NAME}

    def choose(self, rng: Random, think_of: Callable[[Random], Any] = lambda rng: None) -> Any:
        """A name drawn from `chances`. For a new one, or with an empty memory, ask `think_of`."""
        number = speak(self.rule.say, self._mind, RandomDice(rng))
        if number >= 0:
            return self._names[number]
        for _ in range(TRIES if number == NEW_NAME else 1):
            name = think_of(rng)
            if name not in self._numbers or not knows(self._mind, self._numbers[name]):
                break
        return name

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
        mind, blank = self._mind, dict.fromkeys(name_fields(self.rule.mind), ())
        kept = [dict(zip(self._names, getattr(mind, name), strict=True)) for name in blank]
        unnumbered: dict[str, Any] = blank | {"queue": (), "counts": (), "said": 0, "heard": 0}
        last = self._name(mind.said), self._name(mind.heard)
        return self.rule, replace(mind, **unnumbered), self.remembered, last, kept, self._dice

    def _number(self, name: Hashable | None) -> int:
        if name is None:
            return NO_NAME
        if name not in self._numbers:
            self._numbers[name] = len(self._names)
            self._names.append(name)
            self._mind.counts.append(0)
            for kept in name_fields(self.rule.mind):
                getattr(self._mind, kept).append(0.0)
        return self._numbers[name]

    def _name(self, number: int) -> Any:
        return None if number < 0 else self._names[number]
