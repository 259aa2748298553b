"""An event as the log stores it, and the way back from records to a session."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from models.errors import InputError
from models.games.events import Opened
from models.games.machine import Event
from models.games.session import Session

FORMAT = 1


class Record(NamedTuple):
    session: str
    seq: int  # 0, 1, 2, ... within the session
    game: int
    clock: float  # the session's clock, which stands still during an outage
    time: float  # Unix time
    person: str | None  # whose command this event answers
    request: int | None  # that command's id
    format: int
    kind: str
    data: str

    def event(self) -> Event:
        if self.format > FORMAT or self.kind not in Event.by_kind:
            raise InputError(f"session {self.session} was written by a newer coordlab; upgrade")
        return Event.by_kind[self.kind](**json.loads(self.data))


encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def refold(history: Iterable[tuple[Record, Event]]) -> Session:
    """The session as it stood after the last of these events."""
    history = iter(history)
    _, opened = next(history)
    assert isinstance(opened, Opened)
    session = Session(opened)
    for record, event in history:
        session.apply(record.game, event, record.clock)
    return session
