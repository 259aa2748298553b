"""How each person played, in the terms that all games share."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from study.exports import flags
from study.exports.table import Column

ATTENTION = Column(
    "attention", "word", "passed or failed. Empty if no attention check was answered."
)
FLAGS = Column("flags", "word", flags.DESCRIPTION)


@dataclass
class Conduct:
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
        found = flags.timing_flags(self.browser_ms, self.server_ms)
        found += [flag for flag in ("pasted", "same_browser") if getattr(self, flag)]
        return {"attention": self.attention, "flags": " ".join(found)}


Everyone = defaultdict[str, Conduct]  # by participant


def flags_of(people: Iterable[str], everyone: Everyone) -> dict[str | None, str | None]:
    return {person: everyone[person].cells()["flags"] for person in people}
