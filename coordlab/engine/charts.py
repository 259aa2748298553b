"""What the monitor's charts are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from models.games.machine import Event


@dataclass
class Chart:
    band: str  # the key of its predictions in a frozen file
    title: str
    x_label: str
    x: Sequence[float | str]  # words make a chart of points, and numbers one of lines
    observed: Mapping[str, Sequence[float | None]]
    y_max: float = 1.0
    counts: Sequence[int] = field(default_factory=list)  # behind each point
    intervals: Sequence[tuple[float, float] | None] = field(default_factory=list)


class Tally(Protocol):
    """Follows one game's events at a fixed cost for each, and outlives the games themselves."""

    moves: int
    bot_moves: int

    def see(self, game: int, event: Event, now: float) -> None: ...

    def science(self, now: float) -> dict[str, Any]:
        """`charts`, and anything else that the page draws for this game."""


def share(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
