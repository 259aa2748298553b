"""What a comparison can be asked to assume. Each game reads the options that concern it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Options:
    source: str | None = None
    learner: dict[str, Any] = field(default_factory=dict)  # memory, memory_sd, update, ties
