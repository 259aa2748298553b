"""CPU time and memory of a server and its database."""

from collections.abc import Iterator
from contextlib import suppress

import psutil


def _family(pid: int) -> Iterator[psutil.Process]:
    yield (root := psutil.Process(pid))
    yield from root.children(recursive=True)


def cpu_seconds(*pids: int | None) -> float:
    """Of these processes and all their children, living or not."""
    total = 0.0
    for process in (member for pid in pids if pid for member in _family(pid)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def megabytes(pid: int) -> float:
    total = 0
    for process in _family(pid):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6
