"""Feeds each player's history to a learner, and asks before each move what it would have said.

The learners' own `say` and `hear` are compiled, and every roll of the dice is followed, so the
chances are exact and a researcher's rule needs nothing more.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from models.analysis.name_game.moves import BLANK, PLAYER
from models.analysis.name_game.odometer import has_rolled, new_odometer, next_series, restart
from models.errors import InputError
from models.learners.mind import NO_NAME, most_frequent
from models.learners.options import find_rule, new_mind
from models.learners.rules import Rule, listen, speak
from models.simulation.compiler import compiled
from models.simulation.compiler.native import DICE, fill, mind_record
from models.simulation.name_game.population import behavior

MAX_NAMES = 16_000  # in one player's history
MAX_SERIES = 100_000  # of rolls, for one choice
MOVE = [("first", "?"), ("remembered", "?"), ("said", "i8"), ("heard", "i8"), ("asked", "i8")]
VERDICT = [("chance", "f8"), ("committed", "?"), ("hit", "?")]
MEMORY = [("size", "i2"), ("leader", "i2"), ("second", "i2"), ("said_leader", "?")]
MEMORY += [("leading_name", "i2")]


class Histories:
    """Moves in each player's order of play, with names numbered afresh for each player.

    Memories start empty, as in the paper's replay. With `remember_first` they start with the
    player's own first name, as in its simulation and in our bots.
    """

    def __init__(
        self,
        moves: pd.DataFrame,
        blanks: str = "skip",
        seed: int = 0,
        blank: object = BLANK,
        remember_first: bool = False,
    ) -> None:
        self.seed = seed  # for rules that forget at random
        player = moves.groupby(PLAYER, sort=False).ngroup().to_numpy()
        names = moves[["name", "partner_name"]].to_numpy()
        codes, distinct = pd.factorize(names.ravel())
        numbers = pd.factorize(np.repeat(player, 2) * len(distinct) + codes)[0].reshape(-1, 2)
        first = np.diff(player, prepend=-1) != 0
        numbers -= numbers[first, 0][player, None]
        self.names = int(numbers.max()) + 1
        if self.names > MAX_NAMES:
            raise InputError(f"one player has over {MAX_NAMES:,} names; is that the right column?")
        if blanks == "skip":
            numbers[names == blank] = NO_NAME
        self.moves = np.zeros(len(moves), np.dtype(MOVE, align=True))
        self.moves["first"], self.moves["said"], self.moves["heard"] = first, *numbers.T
        self.moves["remembered"] = first & remember_first

    def replay(self, model: str, **options: Any) -> pd.DataFrame:
        """For each move: the `chance` of the name said, and if the model `committed`, and `hit`."""
        return self._walk(model, options, VERDICT)

    def chances_of(self, names: ArrayLike, model: str, **options: Any) -> NDArray[np.float64]:
        """For each move, the chance of a given name, numbered as `leading_name` is."""
        return self._walk(model, options, VERDICT, names)["chance"].to_numpy()

    def memories(self, **options: Any) -> pd.DataFrame:
        """Before each move: the memory's `size`, and the counts of its `leader` and `second`."""
        return self._walk("luce", options, MEMORY)

    def _walk(
        self, model: str, options: dict[str, Any], wanted: list[Any], asked: ArrayLike | None = None
    ) -> pd.DataFrame:
        rule = find_rule(model)
        empty = new_mind(rule, **options)
        minds = np.zeros(2, mind_record(empty.capacity, self.names + 1))
        fill(minds, empty)
        found = np.zeros(len(self.moves), np.dtype(VERDICT + MEMORY, align=True))
        moves = self.moves.copy()
        moves["asked"] = moves["said"] if asked is None else asked
        arguments = (moves, minds, np.array([(self.seed,)], DICE), new_odometer(), found)
        try:
            compiled(_kernel(rule), *arguments)(*arguments)
        except (IndexError, ZeroDivisionError) as error:
            raise InputError(f"the rule {model} failed: {error}") from None
        return pd.DataFrame({name: found[name] for name, _ in wanted})


@cache
def _kernel(rule: Rule) -> Callable[..., None]:
    say, hear = behavior((rule,))

    def walk(moves: Any, minds: Any, dice: Any, odometer: Any, found: Any) -> None:
        mind = minds[0]
        for index in range(len(moves)):
            move = moves[index]
            if move.first:
                minds[0] = minds[1]  # which stays empty
            if mind.size > 0:
                _describe(mind, move.said, found[index])
                _judge(say, mind, move.asked, odometer, found[index])
            if move.remembered:
                listen(hear, mind, NO_NAME, move.said, dice[0])
            listen(hear, mind, move.said, move.heard, dice[0])

    return walk


def _describe(mind: Any, said: int, row: Any) -> None:
    leader = most_frequent(mind, NO_NAME)
    second = most_frequent(mind, leader)
    row["size"], row.leader, row.said_leader = mind.size, mind.counts[leader], said == leader
    row.leading_name = leader
    row.second = 0 if second == NO_NAME else mind.counts[second]


def _judge(say: Any, mind: Any, said: int, odometer: Any, row: Any) -> None:
    random_ties, mind.random_ties = mind.random_ties, True  # so that a tie is no commitment
    restart(odometer)
    name = speak(say, mind, odometer)
    mind.random_ties = random_ties
    row.committed = not has_rolled(odometer)
    row.hit = row.committed and name == said

    restart(odometer)
    for _ in range(MAX_SERIES):
        if speak(say, mind, odometer) == said:
            row.chance += odometer.chance[0]
        if not next_series(odometer):
            return
    raise IndexError("say has too many ways to roll its dice")
