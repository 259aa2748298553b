"""SQLAlchemy engines that are as durable, and as quick to give up, as the log's connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy
from sqlalchemy.exc import OperationalError

from coordlab.server.log import POSTGRES_TIMEOUTS, SQLITE_DURABLE
from models.errors import InputError


def new_engine(url: str, **options: Any) -> Any:
    if not url.startswith("sqlite"):
        return sqlalchemy.create_engine(url, connect_args=POSTGRES_TIMEOUTS, **options)
    engine = sqlalchemy.create_engine(url, connect_args={"check_same_thread": False}, **options)
    sqlalchemy.event.listen(engine, "connect", lambda new, _: new.executescript(SQLITE_DURABLE))
    return engine


@contextmanager
def explained() -> Iterator[None]:
    """Turns a database that is away or locked into one plain line."""
    try:
        yield
    except OperationalError as error:
        raise InputError(f"cannot use the database: {' '.join(str(error.orig).split())}") from None
