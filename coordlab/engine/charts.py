"""What the monitor's charts are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coordlab.engine.machine import Event


@dataclass
class Chart:
    title: str
    x_label: str
    x: Sequence[float | str]  # words make a chart of points, and numbers one of lines
    observed: Mapping[str, Sequence[float | None]]
    y_max: float = 1.0
    band: str = ""  # the key of its predictions in a frozen file
    counts: Sequence[int] = field(default_factory=list)  # behind each point
    intervals: Sequence[tuple[float, float] | None] = field(default_factory=list)


class Charts:
    """Follows a session's events at a fixed cost for each, and outlives its games."""

    moves = bot_moves = 0  # for the monitor's share of moves by bots

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    def see(self, game: int, event: Event, now: float) -> None:
        """`game` is the number of the group in which it happened."""

    def charts(self, now: float) -> list[Chart]:
        return []

    def networks(self) -> list[dict[str, Any]]:
        """Each has a `title`, `names`, `edges`, each seat's `last` and `roles`, and `shares`."""
        return []


def share(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
