"""Codes as arrays, and what each seat showed at each moment. A sample here has one design."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from models.analysis.color_guess.sample import Boards
from models.colors.clues import UNKNOWN

Array = NDArray[Any]
STEPS = 225  # so that a game of the paper's length is read each second
DOT = ord(UNKNOWN)


def letters(codes: pd.Series[str], width: int) -> Array:
    """A row of character numbers for each text, padded with zeros."""
    return np.array(codes.tolist(), f"S{width}").view(np.uint8).reshape(len(codes), width)


def proposed(sample: Boards) -> Array:
    return letters(sample.proposals["code"], sample.seats["length"].max())


def of_seats(sample: Boards, column: str) -> Array:
    return letters(sample.seats[column], sample.seats["length"].max())


def right_positions(sample: Boards) -> Array:
    """For each proposal and position, whether it is right."""
    return np.asarray(proposed(sample) == of_seats(sample, "secret")[sample.proposals["at"]])


def moments(sample: Boards) -> Array:
    return np.linspace(0, sample.seats["duration"].max(), STEPS + 1)


def latest(sample: Boards) -> Array:
    """For each seat and moment, the row of its latest proposal, or -1 before its first."""
    step = np.searchsorted(moments(sample), sample.proposals["seconds"]).clip(max=STEPS)
    rows = np.full((len(sample.seats), STEPS + 1), -1, np.int32)
    np.maximum.at(rows, (sample.proposals["at"], step), np.arange(len(step), dtype=np.int32))
    return np.maximum.accumulate(rows, axis=1)


def held(values: Array, rows: Array) -> Array:
    """Each proposal's value for as long as `latest` says that it stood, and 0 before the first."""
    return np.asarray(np.append(values, np.zeros(1, values.dtype))[rows])
