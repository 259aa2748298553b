"""What a comparison can be asked to assume. Each game reads the options that concern it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Options:
    source: str | None = None
    learner: dict[str, Any] = field(default_factory=dict)  # memory, memory_sd, update, ties
    models: Sequence[str] | None = None  # None is the game's usual ones
    blanks: str = "skip"
    columns: Mapping[str, str] = field(default_factory=dict)  # ours to another lab's headings
    missing: Sequence[str] | None = None  # how that lab spells no answer
    runs: int = 200  # for each predicted range
    seed: int = 0
    jobs: int | None = None
