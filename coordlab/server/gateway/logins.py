"""The admin's logins. A signed cookie shows that one began, and the database whether it ended."""

import secrets
import time
from typing import NamedTuple

from coordlab.server.recruiting.schema import LOGOUTS, take_turn, transaction
from coordlab.server.store import Store

LIFETIME_SECONDS = 7 * 24 * 3600


class Login(NamedTuple):
    id: str
    expires: float  # Unix time

    @classmethod
    def begin(cls) -> Login:
        """It stores nothing, so the admin can log in and save the data when the disk is full."""
        return cls(secrets.token_hex(16), time.time() + LIFETIME_SECONDS)

    def lasts(self, store: Store) -> bool:
        with transaction(store) as database:
            ended = database.scalar(LOGOUTS.select(LOGOUTS.c.login == self.id))
        return not ended and time.time() < self.expires

    def end(self, store: Store) -> None:
        with transaction(store) as database:
            take_turn(database, LOGOUTS)
            needless = (LOGOUTS.c.login == self.id) | (LOGOUTS.c.expires < time.time())
            database.execute(LOGOUTS.delete(needless))
            database.execute(LOGOUTS.insert().values(self))
