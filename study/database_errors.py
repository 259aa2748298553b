"""Turns a database that is away or locked into one plain line."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from models.errors import InputError


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise InputError(f"cannot use the database: {' '.join(str(error.orig).split())}") from None
