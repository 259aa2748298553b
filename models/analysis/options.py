"""What a comparison or a fit can be asked to assume. Each game reads those that concern it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

# Given a label and a number of steps, it yields a function to call after each.
Progress = Callable[[str, int], AbstractContextManager[Callable[..., None]]]


def _silent(label: str, steps: int) -> AbstractContextManager[Callable[..., None]]:
    return nullcontext(lambda: None)


@dataclass(frozen=True)
class Options:
    source: str | None = None
    learner: dict[str, Any] = field(default_factory=dict)  # memory, memory_sd, update, ties
    models: Sequence[str] | None = None  # None is the game's usual ones
    model: str | None = None  # to fit; None is the game's usual one
    free: Sequence[str] | None = None  # its parameters to fit
    blanks: str = "skip"
    remember_first: bool = False  # a memory starts with its owner's first name
    columns: Mapping[str, str] = field(default_factory=dict)  # ours to another lab's headings
    missing: Sequence[str] | None = None  # how that lab spells no answer
    runs: int = 200  # for each predicted range
    seed: int = 0
    jobs: int | None = None
    progress: Progress = field(default_factory=lambda: _silent)
