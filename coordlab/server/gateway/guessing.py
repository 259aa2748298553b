"""Slows down guesses at a secret, without shutting out whoever knows it."""

import asyncio
import logging
import re
from contextlib import AsyncExitStack
from weakref import WeakValueDictionary

from coordlab.server.gateway.refusals import Refused
from coordlab.server.links import same_secret
from coordlab.server.markup import notice

logger = logging.getLogger(__name__)

PENALTY_SECONDS = 0.5
PATIENCE_SECONDS = 10
GENERATED = re.compile("[0-9a-f]{24,}")  # as we and Heroku make them: safe at any rate of guessing


class Turnstile:
    """One try at a time, and a wrong one holds up the next.

    If a person chose the secret, right tries queue too, or a guesser would know a wrong one by its
    not being answered at once. Each address has one place in the queue, so a flood from elsewhere
    costs the admin one penalty.
    """

    def __init__(self, secret: str) -> None:
        self._secret = secret
        self._queue = asyncio.Lock()
        self._addresses = WeakValueDictionary[str, asyncio.Lock]()

    async def check(self, address: str, given: str, expected: str) -> bool:
        if (right := same_secret(given, expected)) and GENERATED.fullmatch(expected):
            return True
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    for lock in (self._addresses.setdefault(address, asyncio.Lock()), self._queue):
                        await held.enter_async_context(lock)
            except TimeoutError:
                text = "Too many wrong ones are being tried. Please wait a moment, then try again."
                page = notice(f"The {self._secret} was not checked", text, 429)
                page.headers["Retry-After"] = str(PATIENCE_SECONDS)
                raise Refused(page) from None
            if not right:
                logger.warning("Wrong %s from %.50r", self._secret, address)
                await asyncio.sleep(PENALTY_SECONDS)
        return right
