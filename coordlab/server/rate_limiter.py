"""A limit on how often something may happen. The default is far above what a person sends."""

import time

BURST, PER_SECOND = 300, 20  # messages
CONNECTION = 10  # what opening a socket counts as


class RateLimiter:
    """A token bucket."""

    def __init__(self, burst: float = BURST, per_second: float = PER_SECOND) -> None:
        self._burst, self._per_second = burst, per_second
        self._tokens, self._counted = burst, time.monotonic()

    def spend(self, cost: int = 1) -> bool:
        now = time.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._counted) * self._per_second)
        self._counted = now
        if allowed := self._tokens >= cost:
            self._tokens -= cost
        return allowed
