"""The lobby's commands and events."""

from dataclasses import dataclass
from typing import Literal

from models.games.machine import Command, Event


class Ready(Command):
    type: Literal["ready"] = "ready"


class StartNow(Command):
    """From the experimenter."""


@dataclass(frozen=True)
class Planned(Event, kind="lobby.planned"):
    """The next network's treatment, drawn early because it decides how many people are needed."""

    treatment: int


@dataclass(frozen=True)
class Called(Event, kind="lobby.called"):
    people: list[str]
    until: float


@dataclass(frozen=True)
class Confirmed(Event, kind="lobby.confirmed"):
    person: str
    until: float


@dataclass(frozen=True)
class Missed(Event, kind="lobby.missed"):
    person: str


@dataclass(frozen=True)
class StoodDown(Event, kind="lobby.stood_down"):
    """Back to waiting: too few are left to call, a confirmation is stale, or a twin has gone."""

    people: list[str]


@dataclass(frozen=True)
class SetAside(Event, kind="lobby.set_aside"):
    """Their browser is in the queue under another ID, so they wait for a later network."""

    person: str


@dataclass(frozen=True)
class GaveUp(Event, kind="lobby.gave_up"):
    """Tabs that closed a moment ago were not just reloading."""


@dataclass(frozen=True)
class LastCall(Event, kind="lobby.last_call"):
    """Whoever confirms by then starts, if there are at least `fewest`."""

    until: float
    fewest: int


@dataclass(frozen=True)
class LastCallEnded(Event, kind="lobby.last_call_ended"):
    pass


@dataclass(frozen=True)
class Reprieved(Event, kind="lobby.reprieved"):
    """Their time is up, but they may see the last call through."""

    person: str
    until: float
