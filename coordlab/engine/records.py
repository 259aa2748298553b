"""An event as the log stores it."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from coordlab.engine.events import Started
from coordlab.engine.machine import Event
from models.errors import InputError

FORMAT = 2


class Record(NamedTuple):
    session: str
    seq: int  # 0, 1, 2, ... within the session
    game: int
    clock: float  # the session's clock, which stands still during an outage or a pause
    time: float  # Unix time
    person: str | None  # whose command this event answers
    request: int | None  # that command's id
    format: int
    kind: str
    data: str

    @classmethod
    def of(
        cls,
        event: Event,
        session: str,
        seq: int,
        game: int,
        clock: float,
        time: float,
        cause: tuple[str | None, int | None] = (None, None),
    ) -> Record:
        return cls(session, seq, game, clock, time, *cause, FORMAT, event.kind, encode(vars(event)))

    def event(self) -> Event:
        if self.format > FORMAT or self.kind not in Event.by_kind:
            raise InputError("it was written by a newer coordlab; upgrade")
        return Event.by_kind[self.kind](**_decode(self.data)[0])

    def seconds_since(self, earlier: Record) -> float:
        """By the session's clock. Format 1 keeps the durations that it has always been given."""
        return self.clock - earlier.clock if self.format > 1 else self.time - earlier.time


@dataclass
class GroupLog:
    """All that happened in one group's game, from which its tables are made."""

    started: Started
    events: list[tuple[Record, Event]] = field(default_factory=list)
    over: bool = False

    def of[E: Event](self, kind: type[E]) -> list[E]:
        return [event for _, event in self.events if isinstance(event, kind)]

    def edge_rows(self, edges: Iterable[Sequence[int]]) -> Iterator[dict[str, int]]:
        """For the table of networks, from pairs of seats that count from 0."""
        return ({"group": self.started.game, "seat_a": a + 1, "seat_b": b + 1} for a, b in edges)


class Unreadable(InputError):
    """One session's records make no sense. The message quotes none of them."""


@contextmanager
def reading_one_session(explain: Callable[[Exception], str] | None = None) -> Iterator[None]:
    """Tells trouble with what a session stored from trouble with the database or the disk."""
    try:
        yield
    except InputError as error:
        raise Unreadable(str(error)) from error
    except (ValueError, TypeError, LookupError, AttributeError, AssertionError) as error:
        why = explain(error) if explain else f"its log is damaged ({type(error).__name__})"
        raise Unreadable(why) from error


encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().raw_decode
