"""An event as the log stores it."""

import json
from typing import NamedTuple

from models.errors import InputError
from models.games.machine import Event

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
        return Event.by_kind[self.kind](**_decode(self.data)[0])


encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().raw_decode
