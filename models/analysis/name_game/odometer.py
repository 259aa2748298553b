"""`EveryRoll` for compiled code: dice that show each possible series of results in turn."""

from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numba import types
from numba.extending import overload_method
from numpy.typing import NDArray

MAX_ROLLS = 64  # in one series
VERSION = crc32(Path(__file__).read_bytes())  # the compiler cannot see an edit to a method
_INLINE: dict[str, Any] = {"forceinline": True, "_nrt": False}


class Odometer(NamedTuple):
    turns_left: NDArray[np.int64]  # for each roll in the series; also the face that it shows
    counters: NDArray[np.int64]  # rolls made in this series, and rolls whose face is set
    chance: NDArray[np.float64]  # of the series so far


def new_odometer() -> Odometer:
    return Odometer(np.zeros(MAX_ROLLS, np.int64), np.zeros(2, np.int64), np.ones(1))


def restart(dice: Odometer, version: int = VERSION) -> None:
    dice.counters[0], dice.counters[1], dice.chance[0] = 0, 0, 1.0


def has_rolled(dice: Odometer) -> bool:
    return bool(dice.counters[0] > 0)


def next_series(dice: Odometer) -> bool:
    dice.counters[0], dice.chance[0] = 0, 1.0
    while dice.counters[1] > 0:
        if dice.turns_left[dice.counters[1] - 1] > 0:
            dice.turns_left[dice.counters[1] - 1] -= 1
            return True
        dice.counters[1] -= 1
    return False


@overload_method(types.BaseNamedTuple, "face", **_INLINE)
def _face(dice: Any, sides: Any) -> Any:
    def face(dice: Any, sides: Any) -> Any:
        roll = dice.counters[0]
        if roll == dice.counters[1]:
            if roll == MAX_ROLLS or sides < 1:
                raise IndexError("say must roll at most 64 dice, each with at least one side")
            dice.turns_left[roll] = sides - 1
            dice.counters[1] += 1
        dice.counters[0] += 1
        return dice.turns_left[roll]

    return face


@overload_method(types.BaseNamedTuple, "roll", **_INLINE)
def _roll(dice: Any, sides: Any) -> Any:
    def roll(dice: Any, sides: Any) -> Any:
        face = dice.face(sides)
        dice.chance[0] /= sides
        return face

    return roll


@overload_method(types.BaseNamedTuple, "flip", **_INLINE)
def _flip(dice: Any, chance: Any) -> Any:
    def flip(dice: Any, chance: Any) -> Any:
        if not 0 < chance < 1:
            return chance >= 1
        heads = dice.face(2) == 1
        dice.chance[0] *= chance if heads else 1 - chance
        return heads

    return flip
