"""Shares many runs among threads, so that a seed gives the same result with any number of them."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from random import Random

from models.errors import InputError

MAX_RUNS = 10_000_000
MAX_JOBS = 1024

Advance = Callable[[int], None]


def run_batches[Batch](
    play: Callable[[int, int], Batch],
    runs: int,
    *,
    size: int,
    seed: int = 0,
    jobs: int | None = None,
    advance: Advance | None = None,
) -> Iterator[Batch]:
    """Yield `play(runs, seed)` for each batch of at most `size` runs, in order.

    A batch's seed has 63 bits, and depends only on `seed` and the batch's place. Threads help only
    if `play` releases the GIL. `advance` is told how many more runs are done.
    """
    check_effort(runs, jobs)
    seeds = Random(f"batches {seed}")
    sizes = [min(size, runs - first) for first in range(0, runs, size)]
    pool = ThreadPoolExecutor(jobs or os.cpu_count())
    try:
        batches = pool.map(play, sizes, [seeds.getrandbits(63) for _ in sizes])
        for done, batch in zip(sizes, batches, strict=True):
            if advance:
                advance(done)
            yield batch
    finally:
        pool.shutdown(cancel_futures=True)


def check_effort(runs: int, jobs: int | None) -> None:
    if not (isinstance(runs, Integral) and 1 <= runs <= MAX_RUNS):
        raise InputError(f"runs must be a whole number from 1 to {MAX_RUNS:,}, not {runs!r}")
    if jobs is not None and not (isinstance(jobs, Integral) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
