"""A table is its described columns and a function that yields its rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from models.money import from_cents
from models.spreadsheet import protect
from study.exports.history import History

Kind = Literal["word", "text", "integer", "number", "yes_no", "money", "time"]
Row = Mapping[str, Any]


def _text(value: str) -> str:
    return protect(value.replace("\n", " ").replace("\r", " "))  # as oTree's CSV writer does


def _time(value: float) -> str:
    return datetime.fromtimestamp(value, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


WRITERS: dict[Kind, Callable[[Any], str]] = {
    "word": str,  # from a vocabulary of ours, or a validated name
    "text": _text,
    "integer": str,
    "number": lambda value: f"{value:.3f}",
    "yes_no": lambda value: "1" if value else "0",
    "money": lambda cents: str(from_cents(cents)),
    "time": _time,
}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str


SESSION = Column("session", "text", "oTree's code for the session.")
SOURCE = Column(
    "source",
    "word",
    "live for people in a study, pilot for people in a pilot, demo for a demonstration, and "
    "rehearsal for scripted participants.",
)
PARTICIPANT = Column("participant", "text", "oTree's random code for the participant.")
GROUP = Column("group", "integer", "The group's number within the session, from 1.")
SEAT = Column("seat", "integer", "The place in the network, from 1.")


@dataclass(frozen=True)
class Table:
    name: str
    unit: str  # what a row is
    games: tuple[str, ...]  # empty for all
    own_columns: tuple[Column, ...]
    rows: Callable[[History], Iterable[Row]]

    @property
    def columns(self) -> tuple[Column, ...]:
        return (SESSION, SOURCE, *self.own_columns)

    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def covers(self, history: History) -> bool:
        return not self.games or history.opened.game in self.games

    def cells(self, history: History) -> Iterator[list[str]]:
        """One session's rows, as they stand in the file. A missing value is an empty cell."""
        writers = [(column.name, WRITERS[column.kind]) for column in self.own_columns]
        start = [_text(history.code), history.opened.source]
        for row in self.rows(history) if self.covers(history) else ():
            yield start + ["" if (v := row.get(name)) is None else put(v) for name, put in writers]
