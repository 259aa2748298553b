"""The append-only event log, in SQLite or PostgreSQL, on a connection of its own.

- `append` is atomic, and durable when it returns.
- One server at a time holds the claim to write, with or without a connection pooler between it
  and the database. `(session, seq)` is unique besides.
- Only `coordlab forget` changes a stored event, to blank a person's survey answers.
"""

import secrets
import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any, Self

from coordlab.engine.records import Record
from coordlab.server.store import Store
from models.errors import InputError

COLUMNS = """(
    session TEXT NOT NULL, seq INTEGER NOT NULL, game INTEGER NOT NULL,
    clock DOUBLE PRECISION NOT NULL, time DOUBLE PRECISION NOT NULL,
    person TEXT, request INTEGER, format INTEGER NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL,
    PRIMARY KEY (session, seq)
)"""
MILESTONES = "kind IN ('opened', 'started', 'ended')"
PAGE = 2000  # records
STIR_SECONDS = 1  # a pooler or a host may end a transaction that stays idle, and with it the claim
# Without the second, macOS reports a commit while it is still in the drive's cache.
SQLITE_DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"


class Taken(Exception):
    """Another server holds the claim."""


class Log(ABC):
    table: str
    mark: str  # the driver's placeholder
    connection: Any

    def __init__(self) -> None:
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    @abstractmethod
    def claim(self) -> None:
        """Become the only writer, until this log is closed or its process dies."""

    @abstractmethod
    def append(self, records: Sequence[Record]) -> None: ...

    @abstractmethod
    def exists(self) -> bool: ...

    def read(self, session: str, kind: str | None = None) -> Iterator[Record]:
        """A session's records, or those of one kind, fetched a page at a time."""
        only, values = (f"AND kind = {self.mark}", [kind]) if kind else ("", [])
        query = f"""SELECT * FROM {self.table} WHERE session = {self.mark} AND seq > {self.mark}
            {only} ORDER BY seq LIMIT {PAGE}"""
        last = -1
        while page := self._run(query, session, last, *values):
            yield from map(Record._make, page)
            if len(page) < PAGE:
                break
            last = page[-1][1]

    def sessions(self) -> list[str]:
        query = f"SELECT session FROM {self.table} WHERE {MILESTONES} AND seq = 0 ORDER BY time"
        return [session for (session,) in self._run(query)] if self.exists() else []

    def unfinished(self) -> list[str]:
        """The sessions that have a game running."""
        query = f"""SELECT session FROM {self.table} WHERE {MILESTONES} GROUP BY session
            HAVING SUM(CASE kind WHEN 'started' THEN 1 WHEN 'ended' THEN -1 ELSE 0 END) > 0"""
        return [session for (session,) in self._run(query)]

    def ping(self) -> None:
        self._run("SELECT 1")

    def check(self) -> None:
        """Raise an InputError if a server could not work with this database."""
        self.ping()

    def _create(self) -> None:
        self._run(f"CREATE TABLE IF NOT EXISTS {self.table} {COLUMNS}")
        self._run(
            f"CREATE INDEX IF NOT EXISTS milestones ON {self.table} (session) WHERE {MILESTONES}"
        )

    def _run(self, query: str, *values: object) -> list[Any]:
        with closing(self.connection.cursor()) as cursor:
            cursor.execute(query, values)
            return cursor.fetchall() if cursor.description else []


class SqliteLog(Log):
    table, mark = "events", "?"

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._lock_file = store.folder / "server.lock"
        self.connection = self._cleanup.enter_context(closing(sqlite3.connect(store.log_file)))

    def claim(self) -> None:
        # An open SQLite transaction is a file lock that works on every system.
        lock = self._cleanup.enter_context(closing(sqlite3.connect(self._lock_file, timeout=0)))
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise Taken if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else error from None
        self._run("PRAGMA journal_mode = WAL")
        self.connection.executescript(SQLITE_DURABLE)
        self._create()

    def append(self, records: Sequence[Record]) -> None:
        with self.connection:
            self.connection.executemany("INSERT INTO events VALUES (?,?,?,?,?,?,?,?,?,?)", records)

    def exists(self) -> bool:
        return bool(self._run("SELECT 1 FROM sqlite_master WHERE name = 'events'"))


class PostgresLog(Log):
    """Nothing here outlasts a transaction, since a pooler lends a connection for no longer."""

    # A schema of its own keeps it out of reach of `otree resetdb`.
    table, mark = "coordlab.events", "%s"
    LOCK = 0x636F6F72646C6162  # "coordlab"
    # If our machine vanishes, the database lets go of the claim within seconds, and not before.
    HOLD = """BEGIN ISOLATION LEVEL READ COMMITTED;
        SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_keepalives_idle = 5;
        SET LOCAL tcp_keepalives_interval = 1; SET LOCAL tcp_keepalives_count = 5;
        SELECT pg_try_advisory_xact_lock(%s), pg_advisory_xact_lock(%s)"""
    STILL_HELD = """DO $$ BEGIN IF pg_try_advisory_xact_lock_shared({}) THEN
        RAISE 'this server lost its lock on the database'; END IF; END $$;"""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._url, self._guard = store.database_url, ""
        self._stirred = 0.0
        self.connection = self._connect()

    def claim(self) -> None:
        """Hold the lock in a transaction that stays open, on a second connection.

        That transaction also locks a random number, by which each write checks that it lives.
        """
        self._holder, number = self._connect().cursor(), secrets.randbits(63)
        self._holder.execute(self.HOLD, (self.LOCK, number))
        if not self._holder.fetchone()[0]:
            raise Taken
        self._guard = self.STILL_HELD.format(number)
        self._run("CREATE SCHEMA IF NOT EXISTS coordlab")
        self._create()

    def append(self, records: Sequence[Record]) -> None:
        # Statements sent together are one transaction and one round trip.
        insert = f"INSERT INTO {self.table} VALUES {','.join(['%s'] * len(records))}"
        self._run_guarded(f"SET LOCAL synchronous_commit = on; {insert}", *records)

    def ping(self) -> None:
        self._run_guarded("SELECT 1")

    def check(self) -> None:
        with _explained("the database, or a pooler such as PgBouncer, allows no transactions"):
            self._run("BEGIN")
            self._run("ROLLBACK")

    def exists(self) -> bool:
        return self._run("SELECT to_regclass(%s)", self.table) != [(None,)]

    def backend(self) -> int:
        """The database's process that answers just now."""
        return int(self._run("SELECT pg_backend_pid()")[0][0])

    def _run_guarded(self, statement: str, *values: Any) -> None:
        if self._guard and time.monotonic() - self._stirred > STIR_SECONDS:
            self._stirred = time.monotonic()
            with suppress(self.connection.Error):  # the guard will say so
                self._holder.execute("SELECT 1")
        self._run(f"{self._guard} {statement}", *values)

    def _connect(self) -> Any:
        import psycopg2

        with _explained("cannot reach the database"):
            connection = psycopg2.connect(self._url, **POSTGRES_TIMEOUTS)
        self._cleanup.callback(connection.close)
        connection.autocommit = True
        return connection


@contextmanager
def _explained(trouble: str) -> Iterator[None]:
    import psycopg2

    try:
        yield
    except psycopg2.Error as error:
        raise InputError(f"{trouble}: {' '.join(str(error).split())}") from None


# A connection that goes silent is given up after about ten seconds.
POSTGRES_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "keepalives_count": 5,
    "tcp_user_timeout": 10_000,
}


def open_log(store: Store) -> Log:
    return PostgresLog(store) if store.database_url else SqliteLog(store)
