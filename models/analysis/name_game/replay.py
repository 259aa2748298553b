"""Feeds each player's history to a learner, and asks before each move what it would have said.

The learners' own `say` and `hear` are compiled, and every roll of the dice is followed, so the
chances are exact and a researcher's rule needs nothing more.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax

from models.analysis.name_game.moves import BLANK, PLAYER
from models.analysis.name_game.odometer import has_rolled, new_odometer, next_series, restart
from models.analysis.name_game.resampling import Floats
from models.errors import InputError
from models.learners.catalog import Model, find_model
from models.learners.mind import NEW_NAME, NO_NAME, knows, most_frequent
from models.learners.options import new_mind
from models.learners.rules import RULES, Hear, Rule, Say, listen, speak
from models.simulation.compiler import compiled
from models.simulation.compiler.native import DICE, fill, mind_record
from models.simulation.name_game.population import behavior

MAX_NAMES = 16_000  # in one player's history
MAX_SERIES = 100_000  # of rolls, for one choice
BY_WEIGHT = -3  # said in place of a rule whose chances need no dice followed
LEAST = 1e-12  # the chance that stands for none, so that no logarithm is infinite
MOVE = [("first", "?"), ("remembered", "?"), ("said", "i8"), ("heard", "i8"), ("asked", "i8")]
MOVE += [("names", "i8")]  # in the network
VERDICT = [("chance", "f8"), ("committed", "?"), ("hit", "?")]
MEMORY = [("size", "i2"), ("leader", "i2"), ("second", "i2"), ("said_leader", "?")]
MEMORY += [("leading_name", "i2")]


class Histories:
    """Moves in each player's order of play, with names numbered afresh for each player.

    Memories start empty, as in the paper's replay. With `remember_first` they start with the
    player's own first name, as in its simulation and in our bots.

    The chance of a new name is shared evenly among the network's names that the player does not
    know. `names` says how many there are to choose from, where the game fixes that.
    """

    def __init__(
        self,
        moves: pd.DataFrame,
        blanks: str = "skip",
        seed: int = 0,
        blank: object = BLANK,
        remember_first: bool = False,
        names: int | None = None,
    ) -> None:
        self.seed = seed  # for rules that forget at random
        self._kernels: dict[object, Callable[..., None]] = {}
        self.player = player = moves.groupby(PLAYER, sort=False).ngroup().to_numpy()
        both = moves[["name", "partner_name"]].to_numpy()
        codes, distinct = pd.factorize(both.ravel())
        numbers = pd.factorize(np.repeat(player, 2) * len(distinct) + codes)[0].reshape(-1, 2)
        first = np.diff(player, prepend=-1) != 0
        numbers -= numbers[first, 0][player, None]
        self.names = int(numbers.max()) + 1
        if self.names > MAX_NAMES:
            raise InputError(f"one player has over {MAX_NAMES:,} names; is that the right column?")
        if blanks == "skip":
            numbers[both == blank] = NO_NAME
        self.moves = np.zeros(len(moves), np.dtype(MOVE, align=True))
        self.moves["first"], self.moves["said"], self.moves["heard"] = first, *numbers.T
        self.moves["remembered"] = first & remember_first
        network = pd.factorize(moves["network"])[0]
        used = pd.unique((np.repeat(network, 2) * len(distinct) + codes)[numbers.ravel() >= 0])
        self.moves["names"] = names or np.bincount(used // len(distinct), None, len(moves))[network]

    def replay(self, model: str, **options: Any) -> pd.DataFrame:
        """For each move: the `chance` of the name said, and if the model `committed`, and `hit`."""
        rules = find_model(model)
        walks = [self.walk(rule, options) for rule in rules]
        hits = np.all([walk["hit"] for walk in walks], axis=0)
        committed = np.all([walk["committed"] for walk in walks], axis=0)
        chance = self.blend([walk["chance"] for walk in walks], list(rules.values()))
        return pd.DataFrame({"chance": chance, "committed": committed, "hit": hits})

    def chances_of(self, names: ArrayLike, model: str | Model, **options: Any) -> Floats:
        """For each move, the chance of a given name, numbered as `leading_name` is."""
        rules = find_model(model)
        asked = [self.walk(rule, options, names)["chance"] for rule in rules]
        if len(rules) == 1:
            return np.array(asked[0])
        said = [self.walk(rule, options)["chance"] for rule in rules]
        return self.blend(said, list(rules.values()), asked)

    def memories(self, **options: Any) -> pd.DataFrame:
        """Before each move: the memory's `size`, and the counts of its `leader` and `second`."""
        found = self.walk(RULES["luce"], options)
        return pd.DataFrame({name: found[name] for name, _ in MEMORY})

    def blend(
        self, said: Sequence[Floats], shares: Sequence[float], asked: Sequence[Floats] = ()
    ) -> Floats:
        """A mixture's chances. Each rule counts as much as it explains a player's earlier moves."""
        if len(said) == 1:
            return np.array((asked or said)[0])
        logs = np.log(np.clip(said, LEAST, None))
        before = logs.cumsum(axis=1) - logs
        before -= before[:, self.moves["first"]][:, self.player]
        belief = softmax(before + np.log(np.clip(shares, LEAST, None))[:, None], axis=0)
        return np.asarray((belief * (asked or said)).sum(axis=0))

    def walk(
        self, rule: Rule, options: dict[str, Any], asked: ArrayLike | None = None
    ) -> NDArray[Any]:
        """A record for each move, with the fields of VERDICT and MEMORY."""
        empty = new_mind(rule, **options)
        minds = np.zeros(2, mind_record(empty.capacity, self.names + 1, [rule.mind]))
        fill(minds, empty)
        found = np.zeros(len(self.moves), np.dtype(VERDICT + MEMORY, align=True))
        moves = self.moves.copy()
        moves["asked"] = moves["said"] if asked is None else asked
        arguments = (moves, minds, np.array([(self.seed,)], DICE), new_odometer(), found)
        key = (*behavior([rule]), rule.chance)
        if (key, minds.dtype) not in self._kernels:  # finding one can outlast a walk
            self._kernels[key, minds.dtype] = compiled(_kernel(*key), *arguments)
        try:
            self._kernels[key, minds.dtype](*arguments)
        except (IndexError, ZeroDivisionError) as error:
            raise InputError(f"the rule {rule.name} failed: {error}") from None
        return found


@cache
def _kernel(say: Say, hear: Hear, chance: Callable[..., float] | None) -> Callable[..., None]:
    say, chance = (_by_weight, chance) if chance else (say, _unused)

    def walk(moves: Any, minds: Any, dice: Any, odometer: Any, found: Any) -> None:
        mind = minds[0]
        for index in range(len(moves)):
            move = moves[index]
            if move.first:
                minds[0] = minds[1]  # which stays empty
            if mind.size > 0:
                _describe(mind, move.said, found[index])
                _commit(say, mind, move.asked, odometer, found[index])
                found[index].chance = _chance(say, chance, mind, move, odometer)
            if move.remembered:
                listen(hear, mind, NO_NAME, move.said, dice[0])
            listen(hear, mind, move.said, move.heard, dice[0])

    return walk


def _by_weight(mind: Any, dice: Any) -> int:
    return BY_WEIGHT


def _unused(mind: Any, name: int) -> float:
    return 0.0


def _describe(mind: Any, said: int, row: Any) -> None:
    leader = most_frequent(mind, NO_NAME)
    second = most_frequent(mind, leader)
    row["size"], row.leader, row.said_leader = mind.size, mind.counts[leader], said == leader
    row.leading_name = leader
    row.second = 0 if second == NO_NAME else mind.counts[second]


def _commit(say: Any, mind: Any, said: int, odometer: Any, row: Any) -> None:
    random_ties, mind.random_ties = mind.random_ties, True  # so that a tie is no commitment
    restart(odometer)
    name = speak(say, mind, odometer)
    mind.random_ties = random_ties
    row.committed = name >= 0 and not has_rolled(odometer)
    row.hit = row.committed and name == said


def _chance(say: Any, by_weight: Any, mind: Any, move: Any, odometer: Any) -> Any:
    """Of the name asked about."""
    if move.asked == NO_NAME:
        return 0.0
    asked = move.asked if knows(mind, move.asked) else NEW_NAME
    direct = new = weighed = 0.0
    restart(odometer)
    for _ in range(MAX_SERIES):
        name = speak(say, mind, odometer)
        direct += odometer.chance[0] * (name == asked)
        new += odometer.chance[0] * (name == NEW_NAME)
        weighed += odometer.chance[0] * (name == BY_WEIGHT)
        if not next_series(odometer):
            break
    else:
        raise IndexError("say has too many ways to roll its dice")
    if weighed:
        direct += weighed * by_weight(mind, asked)
    if not (new or weighed):
        return direct
    unknown = move.names - _known_names(mind)
    if asked == NEW_NAME:
        return direct / max(unknown, 1)
    if unknown <= 0:  # any name then does for a new one
        direct += (new + weighed * by_weight(mind, NEW_NAME)) / move.names
    return direct


def _known_names(mind: Any) -> int:
    known = 0.5 + (mind.said != NO_NAME and mind.counts[mind.said] == 0)
    for place in range(mind.size):
        known += 1 / mind.counts[mind.queue[place]]
    return int(known)
