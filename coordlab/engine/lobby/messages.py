"""The lobby's commands and events."""

from typing import Literal

from coordlab.engine.machine import Command, Event


class Ready(Command):
    type: Literal["ready"] = "ready"


class StartNow(Command):
    """From the experimenter."""


class Planned(Event, kind="planned"):
    """The next network's treatment, drawn early because it decides how many people are needed."""

    treatment: int


class Called(Event, kind="called"):
    people: list[str]
    until: float


class Confirmed(Event, kind="confirmed"):
    person: str
    until: float


class Missed(Event, kind="missed"):
    person: str


class StoodDown(Event, kind="stood_down"):
    """Back to waiting: too few are left to call, a confirmation is stale, or a twin has gone."""

    people: list[str]


class SetAside(Event, kind="set_aside"):
    """Their browser is in the queue under another ID, so they wait for a later network."""

    person: str


class GaveUp(Event, kind="gave_up"):
    """Tabs that closed a moment ago were not just reloading."""


class LastCall(Event, kind="last_call"):
    """Whoever confirms by then starts, if there are at least `fewest`."""

    until: float
    fewest: int


class LastCallEnded(Event, kind="last_call_ended"):
    pass


class Reprieved(Event, kind="reprieved"):
    """Their time is up, but they may see the last call through."""

    person: str
    until: float
