"""A table is its described columns. Each kind of column has one way of being written."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, lru_cache
from operator import index
from typing import Any, Literal

from coordlab.engine.money import from_cents
from models.errors import InputError, did_you_mean
from models.spreadsheet import protect

Kind = Literal["word", "text", "integer", "number", "yes_no", "money", "time"]
Row = Mapping[str, Any]
UNWRITABLE = re.compile("[\0\ud800-\udfff]")


@lru_cache(maxsize=10_000)
def _text(value: str) -> str:
    """One line, as in oTree's own exports, and nothing that UTF-8 or a CSV reader would refuse."""
    return protect(UNWRITABLE.sub("\ufffd", value).replace("\n", " ").replace("\r", " "))


@lru_cache(maxsize=4)
def _time(value: float) -> str:
    return datetime.fromtimestamp(value, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


WRITERS: dict[Kind, Callable[[Any], str]] = {
    "word": str,  # from a vocabulary of ours, or a validated name
    "text": _text,
    "integer": "{:d}".format,
    "number": lambda value: f"{value:.3f}",
    "yes_no": lambda value: "1" if value else "0",
    "money": cache(lambda cents: str(from_cents(index(cents)))),
    "time": _time,
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str

    def __post_init__(self) -> None:
        if self.kind not in WRITERS:
            raise InputError(f"unknown kind {self.kind!r}; {did_you_mean(self.kind, WRITERS)}")


SESSION = Column("session", "text", "oTree's code for the session.")
SOURCE = Column(
    "source",
    "word",
    "live for people in a study, pilot for people in a pilot, demo for a demonstration, and "
    "rehearsal for scripted participants.",
)
PARTICIPANT = Column(
    "participant", "text", "oTree's random code for the participant. It opens nothing."
)
GROUP = Column("group", "integer", "The group's number within the session, from 1.")
SEAT = Column("seat", "integer", "The place in the network, from 1.")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    unit: str  # what a row is
    own_columns: tuple[Column, ...]

    @property
    def columns(self) -> tuple[Column, ...]:
        return (SESSION, SOURCE, *self.own_columns)

    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def cells(self, session: str, source: str, rows: Iterable[Row]) -> Iterator[list[str]]:
        """The rows as they stand in the file. A missing value is an empty cell."""
        writers = [(column.name, WRITERS[column.kind]) for column in self.own_columns]
        start = [_text(session), source]
        for row in rows:
            get = row.get
            yield start + [
                "" if (value := get(name)) is None else put(value) for name, put in writers
            ]


Tables = Iterator[tuple[Table, Iterable[Row]]]

# The one table that games share.
NETWORKS = Table(
    "networks",
    "an edge",
    (
        GROUP,
        Column("game", "integer", "The game's number, where a group plays several. Else empty."),
        Column("board", "integer", "The board's number, where a game has several. Else empty."),
        Column("seat_a", "integer", "The lower seat."),
        Column("seat_b", "integer", "The higher seat."),
    ),
)
