"""Signs that a program may have answered. They are for the researcher to weigh, and cost no pay."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

from coordlab.engine.tables import Column

ENOUGH = 8  # answers needed to judge by
FAST_MS = 150
STEADY_MS = 10

ATTENTION = Column(
    "attention", "word", "passed or failed. Empty if no attention check was answered."
)
FLAGS = Column(
    "flags",
    "word",
    f"Space-separated warnings, which never affect pay. too_fast: median response under {FAST_MS} "
    f"ms. constant_speed: half the responses within {STEADY_MS} ms of the median. Both need "
    f"{ENOUGH} responses, by the browser's timing or the server's. pasted: text was pasted in. "
    "same_browser: their browser came under another ID too.",
)


@dataclass
class ResponseQuality:
    attention: str | None = None
    pasted: bool = False
    same_browser: bool = False
    browser_ms: list[int] = field(default_factory=list)
    server_ms: list[int] = field(default_factory=list)

    def note(self, browser_ms: int | None, server_ms: int) -> None:
        self.server_ms.append(server_ms)
        if browser_ms is not None:
            self.browser_ms.append(browser_ms)

    def cells(self) -> dict[str, str | None]:
        found = timing_flags(self.browser_ms, self.server_ms)
        found += [flag for flag in ("pasted", "same_browser") if getattr(self, flag)]
        return {"attention": self.attention, "flags": " ".join(found)}


Qualities = defaultdict[str, ResponseQuality]  # by participant


def flags_of(people: Iterable[str], everyone: Qualities) -> dict[str | None, str | None]:
    return {person: everyone[person].cells()["flags"] for person in people}


def timing_flags(*timings: Sequence[int]) -> list[str]:
    medians = [(median(times), times) for times in timings if len(times) >= ENOUGH]
    fast = any(middle < FAST_MS for middle, _ in medians)
    steady = any(median(abs(t - middle) for t in times) <= STEADY_MS for middle, times in medians)
    return [flag for flag, found in (("too_fast", fast), ("constant_speed", steady)) if found]
