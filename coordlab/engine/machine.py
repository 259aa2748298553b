"""What every state machine here promises.

- Only `apply` changes state, and it reads no clock and draws no random number. So folding a log
  gives back the live state.
- `decide` and `advance` yield events. Each event is applied before the generator resumes, so the
  code after a `yield` sees its effect.
- `decide` raises `Refusal` before its first event or not at all.
- Events hold outcomes, not seeds, as plain JSON values.
- `view` is all that a person may see. Nothing else reaches a browser.
- Time is the session's clock, in seconds. It stands still during an outage or a pause.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, ClassVar, Protocol, dataclass_transform

from pydantic import BaseModel, ConfigDict, Field

View = dict[str, Any]
Milliseconds = Annotated[int, Field(ge=0, le=10**9)]


def home_of(kind: type) -> str:
    """The last name of the package that defines this class, which for a game is the game's."""
    return str(sys.modules[kind.__module__].__package__).rpartition(".")[2]


@dataclass_transform(frozen_default=True)
class Event:
    """Something that happened, as a frozen dataclass.

    The log names it by its game and its `kind`, so neither can change once there is data.
    """

    kind: ClassVar[str]
    by_kind: ClassVar[dict[str, type[Event]]] = {}
    shared: ClassVar[bool]  # it concerns the session, and is not one machine's own business

    def __init_subclass__(cls, kind: str, shared: bool = False) -> None:
        cls.kind, cls.shared = kind if shared else f"{home_of(cls)}.{kind}", shared
        if other := Event.by_kind.get(cls.kind):
            raise TypeError(f"{cls.__name__} and {other.__name__} are both of kind {cls.kind!r}")
        Event.by_kind[cls.kind] = dataclass(frozen=True)(cls)


Events = Iterator[Event]


class Command(BaseModel):
    """Something asked for. Browsers number theirs with `id`, which the reply repeats."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    id: int | None = Field(default=None, ge=0, lt=2**31)


class Refusal(Exception):
    """The command changes nothing. The message, if any, is a hint for the participant.

    A repeated or late command needs no hint: the view already shows where things stand.
    """


class Machine(ABC):
    """One group's game, or the admission that forms the groups."""

    @abstractmethod
    def apply(self, event: Event, now: float) -> Iterable[str]:
        """Record an event, and return the people whose view it changes."""

    @abstractmethod
    def advance(self, now: float, rng: Random) -> Events:
        """Do whatever is due. Runs after every command, and at the next deadline."""

    @abstractmethod
    def view(self, person: str, now: float) -> View: ...

    def decide(self, person: str, command: Any, now: float, rng: Random) -> Events:
        """A game is sent only the commands that it lists."""
        yield from ()  # a generator, like every other, so that it refuses only when run
        raise Refusal

    def next_deadline(self) -> float | None:
        return None

    def admits_more(self) -> bool:
        """For admission: could a newcomer still get a game?"""
        return True

    def was_ignored_by(self, person: str) -> bool:
        """Have they let their time to answer run out, and never answered?"""
        return False

    def was_completed_by(self, person: str) -> bool:
        """Have they done all that the game asks of them, though it is not over yet?"""
        return False

    def earned(self, person: str, now: float) -> int:
        """What this person has earned here so far, in cents."""
        return 0

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)


Think = Callable[[], float]  # draws the seconds that a person takes over a choice


class ScriptedPlayer(Protocol):
    """Stands in for a participant in rehearsals and tests. It sees only what a browser sees."""

    def notice(self, view: View, think: Think) -> float | None:
        """Take in a view while idle. Return the seconds until it acts, or None to go on waiting."""

    def act(self, view: View) -> Command | None:
        """The command for the view as it stands by then, if one is still called for."""


def seconds_left(deadline: float, now: float) -> float:
    """Browsers get durations, never times, so a wrong computer clock does no harm."""
    return round(max(deadline - now, 0.0), 2)
