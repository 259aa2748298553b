"""What the server prints: nothing that ties an address to a person, and nothing without end."""

import logging
from collections import Counter, defaultdict

from websockets.exceptions import ConnectionClosed

from coordlab.server.rate_limiter import RateLimiter

BURST, PER_SECOND = 20, 1 / 30  # lines of one kind
# Scanners, and browsers that vanish while a socket opens or closes.
ROUTINE = {
    *("Invalid HTTP request received.", "Unsupported upgrade request."),
    "closing handshake failed",
}


def limit_the_log() -> None:
    logging.getLogger("uvicorn.access").disabled = True  # `otree prodserver` turns it on
    for handler in (*logging.getLogger().handlers, logging.lastResort):
        if handler:
            handler.addFilter(Rationing())


class Rationing(logging.Filter):
    """Each line of code that logs has its own limiter, so that a flood hides nothing else."""

    def __init__(self) -> None:
        self._allowances = defaultdict[object, RateLimiter](lambda: RateLimiter(BURST, PER_SECOND))
        self._left_out = Counter[object]()

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, ConnectionClosed) or str(record.msg) in ROUTINE:
            return False
        source = (record.pathname, record.lineno)
        if not self._allowances[source].spend():
            self._left_out[source] += 1
            return False
        if count := self._left_out.pop(source, 0):
            record.msg = f"{record.msg} (after {count:,} more like it, not shown)"
        return True
