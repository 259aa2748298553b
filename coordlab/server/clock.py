"""The server's one clock. It counts only the time in which people could play."""

import math
import time
from collections.abc import Callable

BEAT_SECONDS = 0.02
STALL_SECONDS = 0.5


class Clock:
    """Runs while it gets a regular `beat`. Of any longer silence, only the start counts."""

    def __init__(self, read: Callable[[], float] = time.monotonic) -> None:
        self._read = read
        self._last = (read(), 0.0)  # the last beat, by the system's clock and by this one
        self._stopped_at = math.inf

    def now(self) -> float:
        return self._at(self._read())

    def beat(self) -> None:
        moment = self._read()
        self._last = (moment, self._at(moment))

    def stop(self) -> None:
        self._stopped_at = self.now()

    def _at(self, moment: float) -> float:
        beaten, elapsed = self._last
        return min(elapsed + min(moment - beaten, STALL_SECONDS), self._stopped_at)


class SessionClock:
    """A session's own time. It stands still until it is told to go on."""

    def __init__(self, clock: Clock, start: float = 0.0) -> None:
        self._clock, self._start, self._from = clock, start, math.inf

    def set(self, start: float) -> None:
        self._start, self._from = start, self._clock.now()

    def pause(self, paused: bool, at: float) -> None:
        """`at` is the time that the log gives the pause, and so the time after a restart."""
        if paused != (self._from == math.inf):
            self._start, self._from = at, math.inf if paused else self._clock.now()

    def now(self) -> float:
        return self._start + max(self._clock.now() - self._from, 0.0)
