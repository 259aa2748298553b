"""Plays one board of the colour game many times over, at compiled speed.

The compiled loop knows no rule. It reads a table of the rule's chances, made afresh by each
process, so its disk cache cannot go stale when a rule is edited.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement, pairwise
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from models.colors.rules import ColorRule
from models.errors import InputError
from models.networks import Neighbors

MAX_TABLE = 20_000_000  # chances
NOBODY = -1  # pads lists of seats, and marks an unknown colour
Array = NDArray[Any]


@dataclass(frozen=True)
class Board:
    neighbors: Neighbors
    colors: str
    code: str
    clues: Sequence[str]

    def numbered(self, codes: Sequence[str]) -> Array:
        """A row of colour numbers for each code."""
        return np.array([[self.colors.find(letter) for letter in code] for code in codes], np.int8)

    def padded(self, degree: int) -> Array:
        """A row of neighbours for each seat."""
        rows = [[*others, *[NOBODY] * (degree - len(others))] for others in self.neighbors]
        return np.array(rows, np.int64)


def play(
    board: Board,
    rule: ColorRule,
    codes: Array,
    movers: Array,
    rng: np.random.Generator,
    *,
    submitted: bool,
) -> Array:
    """Let `movers[run]` propose in turn, and return the right positions of each proposal.

    `codes[run, seat]` are the first guesses, and become the last ones. Unless they are already
    `submitted`, a seat's first turn does no more than show its first guess to its neighbours.
    """
    degree = max(map(len, board.neighbors))
    right: Array = _play(
        *chance_table(rule, len(board.colors), degree),
        board.padded(degree),
        board.numbered([board.code])[0],
        board.numbered(board.clues),
        codes,
        movers,
        submitted,
        rng,
    )
    return right


def check_table(colors: int, degree: int) -> None:
    if (degree + 1) ** colors * colors**2 > MAX_TABLE:
        raise InputError(f"degree {degree} with {colors} colours is too large to simulate")


@lru_cache(maxsize=8)
def chance_table(rule: ColorRule, colors: int, degree: int) -> tuple[Array, Array]:
    """Running totals of the chances, by neighbourhood and current colour; and each colour's stride.

    A neighbourhood's number is the sum of the strides of the colours on show.
    """
    check_table(colors, degree)
    strides = (degree + 1) ** np.arange(colors)
    totals = np.zeros(((degree + 1) ** colors, colors, colors))
    for cuts in combinations_with_replacement(range(degree + 1), colors):
        counts = [high - low for low, high in pairwise((0, *cuts))]
        totals[strides @ counts] = [rule.chances(counts, current) for current in range(colors)]
    return totals.cumsum(axis=2), strides


@njit(cache=True, nogil=True)
def _play(
    totals: Array,
    strides: Array,
    neighbors: Array,
    secret: Array,
    clues: Array,
    codes: Array,
    movers: Array,
    submitted: bool,
    rng: np.random.Generator,
) -> Array:
    seats, length = clues.shape
    right = np.zeros(movers.shape, np.int16)
    shown = np.zeros((seats + 1, length), np.int32)  # strides; the last row is NOBODY's
    for run in range(len(codes)):
        waiting = np.full(seats, not submitted)
        for seat in range(seats):
            for position in range(length):
                shown[seat, position] = strides[codes[run, seat, position]] * submitted
        for turn, seat in enumerate(movers[run]):
            if seat == NOBODY:
                break
            hits = 0
            for position in range(length):
                color = codes[run, seat, position]
                if not waiting[seat]:
                    current, color = color, clues[seat, position]
                    if color == NOBODY:
                        neighborhood = 0
                        for index in range(neighbors.shape[1]):
                            neighborhood += shown[neighbors[seat, index], position]
                        roll, color = rng.random(), 0
                        for below in range(len(strides) - 1):
                            color += roll >= totals[neighborhood, current, below]
                codes[run, seat, position], shown[seat, position] = color, strides[color]
                hits += color == secret[position]
            right[run, turn], waiting[seat] = hits, False
    return right
