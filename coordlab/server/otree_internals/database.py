"""oTree's connections to its database."""

from typing import Any

import otree.channels.consumers
import otree.database
import otree.middleware
import otree.tasks
import sqlalchemy

from coordlab.server.engines import new_engine
from coordlab.server.otree_internals import patch


def use_database(url: str) -> None:
    """Give each of oTree's transactions a connection of its own.

    Stock oTree shares one between threads, so an export can roll back a participant's page. It
    also keeps SQLite in the working folder, or in memory, where its own advice is to delete it.
    """
    engine = new_engine(url, poolclass=sqlalchemy.pool.QueuePool, pool_pre_ping=True)
    if engine.name == "sqlite":
        pragmas = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON"
        sqlalchemy.event.listen(engine, "connect", lambda opened, _: opened.executescript(pragmas))
    patch(otree.database, "engine", engine)
    otree.database.DBSession.configure(bind=engine)
    # Pages commit on the event loop, which must never wait for the thread that creates a session.
    patch(otree.channels.consumers.BaseCreateSession, "lock", otree.middleware.lock2)
    # The timeout worker's first query is never committed, and would lock SQLite for good.
    worker = otree.tasks.Worker
    patch(worker, "__init__", otree.database.session_scope()(worker.__init__))


def index_links() -> None:
    """Without these, each page reads every player of every session ever run to find its own."""

    def add(metadata: Any, *_: Any, **__: Any) -> None:
        for table in metadata.tables.values():
            # oTree's indexes of these two match nearly every row, yet SQLite would choose them.
            also = [column for column in table.c if column.name in ("round_number", "visited")]
            for link in table.foreign_keys:
                sqlalchemy.Index(None, link.parent, *also)

    sqlalchemy.event.listen(otree.database.AnyModel.metadata, "before_create", add, once=True)
