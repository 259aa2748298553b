"""Signs that a program may have answered. They are for the researcher to weigh, and cost no pay."""

from collections.abc import Sequence
from statistics import median

ENOUGH = 8  # answers needed to judge by
FAST_MS = 150
STEADY_MS = 10

DESCRIPTION = (
    f"Space-separated warnings, which never affect pay. too_fast: median response under {FAST_MS} "
    f"ms. constant_speed: half the responses within {STEADY_MS} ms of the median. Both need "
    f"{ENOUGH} responses, by the browser's timing or the server's. pasted: text was pasted in. "
    "same_browser: their browser came under another ID too."
)


def timing_flags(*timings: Sequence[int]) -> list[str]:
    medians = [(median(times), times) for times in timings if len(times) >= ENOUGH]
    fast = any(middle < FAST_MS for middle, _ in medians)
    steady = any(median(abs(t - middle) for t in times) <= STEADY_MS for middle, times in medians)
    return ["too_fast"] * fast + ["constant_speed"] * steady
