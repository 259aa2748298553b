"""An event as the log stores it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from models.errors import InputError
from models.games.machine import Event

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

    def event(self) -> Event:
        if self.format > FORMAT or self.kind not in Event.by_kind:
            raise InputError("it was written by a newer coordlab; upgrade")
        return Event.by_kind[self.kind](**_decode(self.data)[0])

    def seconds_since(self, earlier: Record) -> float:
        """By the session's clock. Format 1 keeps the durations that it has always been given."""
        return self.clock - earlier.clock if self.format > 1 else self.time - earlier.time


class Unreadable(InputError):
    """One session's records make no sense. The message quotes none of them."""


@contextmanager
def reading_one_session() -> Iterator[None]:
    """Tells trouble with what a session stored from trouble with the database or the disk."""
    try:
        yield
    except InputError as error:
        raise Unreadable(str(error)) from error
    except (ValueError, TypeError, LookupError, AttributeError, AssertionError) as error:
        raise Unreadable(f"its log is damaged ({type(error).__name__})") from error


encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().raw_decode
