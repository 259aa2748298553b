"""How fast one participant may send. The limits are far above what a person does."""

import time

BURST, PER_SECOND = 300, 20  # messages
CONNECTION = 10  # what opening a socket counts as


class Allowance:
    """A token bucket."""

    def __init__(self) -> None:
        self._tokens, self._counted = float(BURST), time.monotonic()

    def spend(self, cost: int = 1) -> bool:
        now = time.monotonic()
        self._tokens = min(BURST, self._tokens + (now - self._counted) * PER_SECOND)
        self._counted = now
        if allowed := self._tokens >= cost:
            self._tokens -= cost
        return allowed
