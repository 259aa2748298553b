"""Deadlines by key, at a cost that does not grow with their number."""

from heapq import heappop, heappush
from typing import Any


class Timers[Key]:
    def __init__(self) -> None:
        self._due: dict[Key, float] = {}
        self._heap: list[tuple[float, Any]] = []  # may hold deadlines since changed or cleared

    def set(self, key: Key, due: float | None) -> None:
        if due is None:
            self._due.pop(key, None)
        elif self._due.get(key) != due:
            self._due[key] = due
            heappush(self._heap, (due, key))

    def get(self, key: Key) -> float | None:
        return self._due.get(key)

    def next_deadline(self) -> float | None:
        heap = self._heap
        while heap and self._due.get(heap[0][1]) != heap[0][0]:
            heappop(heap)
        return heap[0][0] if heap else None

    def first_due(self, now: float) -> Key | None:
        """The key with the earliest deadline, if that has come."""
        due = self.next_deadline()
        return self._heap[0][1] if due is not None and due <= now else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Timers) and self._due == other._due
