"""One session's log, decoded and indexed for the tables."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar, cast

from models.games.events import Opened, Started
from models.games.machine import Event
from models.games.session import Session
from study.records import Record, refold

E = TypeVar("E", bound=Event)
T = TypeVar("T")


class History:
    def __init__(self, records: list[Record]) -> None:
        self.code = records[0].session
        self.now = records[-1].clock
        self.events = [(record, record.event()) for record in records]
        opened = self.events[0][1]
        assert isinstance(opened, Opened)
        self.opened = opened
        self._readings: dict[Any, Any] = {}

    @cached_property
    def session(self) -> Session:
        return refold(self.events)

    def once(self, reading: "Callable[[History], T]") -> T:
        """A reading that several tables share."""
        if reading not in self._readings:
            self._readings[reading] = reading(self)
        return cast(T, self._readings[reading])

    def of(self, kind: type[E]) -> Iterator[tuple[Record, E]]:
        return ((record, event) for record, event in self.events if isinstance(event, kind))

    def games(self) -> Iterator[tuple[Started, list[tuple[Record, Event]]]]:
        """How each game started, and all that then happened in it."""
        by_game = defaultdict(list)
        for record, event in self.events:
            by_game[record.game].append((record, event))
        return ((started, by_game[started.game]) for _, started in self.of(Started))
