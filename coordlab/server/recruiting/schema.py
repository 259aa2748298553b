"""The tables beside the event log: people's IDs, the block list, payouts, logouts and files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Column, Float, Integer, LargeBinary, Text

from coordlab.engine.records import Record
from coordlab.server.engines import explained, new_engine
from coordlab.server.store import Store

SCHEMA = "coordlab"  # the log's, which `otree resetdb` does not reach
_tables = sql.MetaData(schema=SCHEMA)

# A row whose `id` is empty marks someone who asked to be forgotten.
RECRUITS = sql.Table(
    "recruits",
    _tables,
    Column("participant", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("id", "prolific_study", "submission")),
)
BLOCKED = sql.Table("blocked", _tables, Column("id", Text, primary_key=True))
# The key lets no person into two batches.
PAYOUTS = sql.Table(
    "payouts",
    _tables,
    *(Column(name, Text, primary_key=True) for name in ("session", "participant")),
    *(Column(name, Text) for name in ("id", "route", "prolific_study", "submission")),
    *(Column(name, Integer) for name in ("batch", "to_pay")),
    Column("issued", Float(53)),
)
sql.Index("payouts_by_id", sql.func.lower(PAYOUTS.c.id))
# Those whose submission Prolific has approved, though their code asked for its return.
APPROVED = sql.Table("approved", _tables, Column("participant", Text, primary_key=True))
FILES = sql.Table(
    "files",
    _tables,
    Column("hash", Text, primary_key=True),
    Column("kind", Text),
    Column("content", LargeBinary),
)
LOGOUTS = sql.Table(
    "logouts", _tables, Column("login", Text, primary_key=True), Column("expires", Float(53))
)
EVENTS = sql.Table("events", sql.MetaData(schema=SCHEMA), *map(Column, Record._fields))


@contextmanager
def transaction(store: Store) -> Iterator[Any]:
    """One transaction. Keep it short if it writes: on SQLite, the log waits for it."""
    with explained(), _engine(store).begin() as connection:
        yield connection


def take_turn(connection: Any, table: Any) -> None:
    """Wait for anyone else who is changing this table, and keep them out until the commit."""
    if connection.dialect.name == "sqlite":
        connection.execute("BEGIN IMMEDIATE")
    else:
        connection.execute(f"LOCK TABLE {table.fullname} IN EXCLUSIVE MODE")


def has_log(connection: Any) -> bool:
    schema = None if connection.dialect.name == "sqlite" else SCHEMA
    return bool(connection.dialect.has_table(connection, EVENTS.name, schema))


@cache
def _engine(store: Store) -> Any:
    if store.database_url:
        engine = new_engine(
            store.database_url, pool_pre_ping=True, pool_size=1, executemany_mode="values"
        )
        engine.execute(f"CREATE SCHEMA IF NOT EXISTS {SCHEMA}")
    else:
        engine = new_engine(
            f"sqlite:///{store.log_file}",
            execution_options={"schema_translate_map": {SCHEMA: None}},
        )
    _tables.create_all(engine)
    return engine
