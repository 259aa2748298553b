"""Participants' labels in oTree's database, for commands that run without oTree."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sql

from coordlab.server.engines import explained, new_engine
from coordlab.server.store import Store

PARTICIPANTS = sql.table(
    "otree_participant", *map(sql.column, ("code", "label", "visited", "_session_code"))
)


def read_labels(store: Store, sessions: Sequence[str] | None = None) -> dict[str, str]:
    """The label, which may be empty, of everyone who took a place, by participant code."""
    column = PARTICIPANTS.c
    query = sql.select([column.code, column.label]).where(column.visited == sql.true())
    if sessions:
        query = query.where(column._session_code.in_(sessions))
    with _database(store) as database:
        rows = database.execute(query) if database else ()
        return {code: (label or "").strip() for code, label in rows}


@contextmanager
def erasing_labels(store: Store, codes: Sequence[str]) -> Iterator[None]:
    """They are erased only if the block succeeds."""
    with _database(store) as database:
        if database:
            chosen = PARTICIPANTS.c.code.in_(codes)
            database.execute(PARTICIPANTS.update().where(chosen).values(label=None))
        yield


@contextmanager
def _database(store: Store) -> Iterator[Any]:
    """A transaction, or None if oTree has made no tables."""
    engine = new_engine(store.otree_url, poolclass=sql.pool.NullPool)
    with explained(), engine.begin() as connection:
        yield connection if engine.dialect.has_table(connection, PARTICIPANTS.name) else None
