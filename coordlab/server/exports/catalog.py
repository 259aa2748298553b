"""Every table that an export can hold, and a session's rows for them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

from models.games.events import SharedBrowser, Surveyed
from study.exports import color_guess, mind_reading, name_game
from study.exports.conduct import Everyone
from study.exports.networks import NETWORKS
from study.exports.participants import PARTICIPANTS, Roster
from study.exports.sessions import SESSIONS, session_row
from study.exports.table import Table, Tables
from study.history import Game, History
from study.log import Log
from study.records import Record, reading_one_session

TABLES = (
    *(SESSIONS, PARTICIPANTS, mind_reading.GUESSES, name_game.MOVES, name_game.GROUPS),
    *(color_guess.PROPOSALS, color_guess.CLUES, color_guess.GAMES, NETWORKS),
)
READERS: dict[str, Callable[[Game, Any, Everyone], Tables]] = {
    "mind_reading": mind_reading.read,
    "name_game": name_game.read,
    "color_guess": color_guess.read,
}

FLAGGING = (Surveyed.kind, SharedBrowser.kind)


class Source(NamedTuple):
    """One session's records. Some are wanted first, as they flag the games before them."""

    session: str
    records: Iterable[Record]
    flagging: Iterable[Record]

    @classmethod
    def stored(cls, log: Log, session: str) -> Self:
        return cls(
            session, log.read(session), chain(*(log.read(session, kind) for kind in FLAGGING))
        )

    @classmethod
    def held(cls, records: Sequence[Record]) -> Self:
        return cls(
            records[0].session, records, [record for record in records if record.kind in FLAGGING]
        )

    def cells(self, wanted: Collection[Table]) -> Iterator[tuple[Table, Iterator[list[str]]]]:
        """Rows for those of these tables that concern its game, a few at a time."""
        with reading_one_session():
            history = History(self.records)
            opened = history.session.opened
            own = [table for table in wanted if table.covers(opened.game)]
            yield from ((table, iter(())) for table in own)  # even with no rows, it has a file
            for table, rows in self._tables(history, own):
                if table in own:
                    yield table, _checked(table.cells(self.session, opened.source, rows))

    def _tables(self, history: History, wanted: Collection[Table]) -> Tables:
        yield SESSIONS, [session_row(history)]
        if set(wanted) <= {SESSIONS}:
            return
        session, roster = history.session, Roster()
        for record in self.flagging:
            roster.see(record, record.event())
        for game in history.games(roster.see):
            yield from READERS[session.opened.game](game, session.settings, roster.conduct)
        yield PARTICIPANTS, roster.rows(session, history.last.clock)


def _checked(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    with reading_one_session():
        yield from rows
