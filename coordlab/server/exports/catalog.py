"""Every table that an export can hold, and a session's rows for them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Self

from coordlab.catalog import load_games
from coordlab.engine.events import SharedBrowser, Surveyed
from coordlab.engine.game import Game
from coordlab.engine.records import Record, reading_one_session
from coordlab.engine.tables import NETWORKS, Table, Tables
from coordlab.server.exports.participants import PARTICIPANTS, Roster
from coordlab.server.exports.sessions import SESSIONS, session_row
from coordlab.server.history import History
from coordlab.server.log import Log

FLAGGING = (Surveyed.kind, SharedBrowser.kind)


def tables_of(*games: Game) -> list[Table]:
    own = dict.fromkeys(table for game in games for table in game.tables if table is not NETWORKS)
    shared = [NETWORKS] if any(NETWORKS in game.tables for game in games) else []
    return [SESSIONS, PARTICIPANTS, *own, *shared]


def all_tables() -> list[Table]:
    return tables_of(*load_games().values())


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
            own = [table for table in wanted if table in tables_of(history.session.game)]
            yield from ((table, iter(())) for table in own)  # even with no rows, it has a file
            for table, rows in self._tables(history, own):
                if table in own:
                    yield (
                        table,
                        _checked(
                            table.cells(self.session, opened.source, rows), history.session.game
                        ),
                    )

    def _tables(self, history: History, wanted: Collection[Table]) -> Tables:
        yield SESSIONS, [session_row(history)]
        if set(wanted) <= {SESSIONS}:
            return
        session, roster = history.session, Roster()
        for record in self.flagging:
            roster.see(record, record.event())
        for game in history.games(roster.see):
            yield from _checked(
                session.game.rows(game, session.settings, roster.quality), session.game
            )
        yield PARTICIPANTS, roster.rows(session, history.last.clock)


def _checked[Row](rows: Iterable[Row], game: Game) -> Iterator[Row]:
    with reading_one_session(lambda error: f"a table cannot be made: {game.blame(error)}"):
        yield from rows
