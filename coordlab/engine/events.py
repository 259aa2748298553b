"""Events that belong to the session, whichever game it plays. Amounts are in cents."""

from dataclasses import field
from typing import Any, Literal

from coordlab.engine.machine import Event

Outcome = Literal["finished", "dropped", "interrupted", "not_seated", "no_consent"]
Source = Literal["live", "pilot", "demo", "rehearsal"]
OUTAGE = "outage"  # the reason of someone who never came back after one


class Opened(Event, kind="opened", shared=True):
    """The first event of a session: all that is needed to read the rest."""

    study: str
    game: str
    settings: dict[str, Any]
    places: int
    source: Source
    code_version: str
    preregistration: str = ""  # the frozen file's hash
    departures: list[str] = field(default_factory=list)
    rules: dict[str, str] = field(default_factory=dict)  # the source of its bots' own rules
    files: dict[str, str] = field(default_factory=dict)  # each stored file's hash, by its setting


class Arrived(Event, kind="arrived", shared=True):
    person: str


class Consented(Event, kind="consented", shared=True):
    person: str


class QuizAnswered(Event, kind="quiz_answered", shared=True):
    person: str
    answers: dict[str, str]
    wrong: list[str]


class Connected(Event, kind="connected", shared=True):
    """Their first open tab on the game page."""

    person: str


class Disconnected(Event, kind="disconnected", shared=True):
    """Their last open tab on the game page is gone."""

    person: str
    by_outage: bool = False


class SharedBrowser(Event, kind="shared_browser", shared=True):
    """Their browser has come under another ID too. `twins` are its other places in this session."""

    person: str
    twins: list[str]


class Started(Event, kind="started", shared=True):
    """These people are admitted to a new game."""

    game: int
    people: list[str]
    treatment: dict[str, Any]
    waiting_pay: dict[str, int]


class Left(Event, kind="left", shared=True):
    """Each person leaves once, with what they earned where they were."""

    person: str
    outcome: Outcome
    reason: str
    earned: int
    back_by: float | None = None  # they were away, and have a dropout's fee unless back by then

    @property
    def is_dropout(self) -> bool:
        """As the others see it: the game goes on without them."""
        return self.outcome == "dropped" or self.reason == OUTAGE


class CameBack(Event, kind="came_back", shared=True):
    """In time to show that they had not vanished when they were sent away."""

    person: str


class Faulted(Event, kind="faulted", shared=True):
    """An error in our code. The game ends, and its players keep their earnings."""

    error: str


class Ended(Event, kind="ended", shared=True):
    """Everyone has left the game."""


class Surveyed(Event, kind="surveyed", shared=True):
    person: str
    answers: dict[str, str]
    pasted: bool


class Debriefed(Event, kind="debriefed", shared=True):
    person: str


class Paused(Event, kind="paused", shared=True):
    """The experimenter stops the session's clock, or starts it again."""

    paused: bool


class SessionClosed(Event, kind="session_closed", shared=True):
    """The experimenter has ended the session. Everyone leaves, and nobody else may enter."""


class ClockRead(Event, kind="clock_read", shared=True):
    """Marks the time while all is quiet, so that a restart does not wipe out a long wait."""
