"""Events that belong to the session, whichever game it plays. Amounts are in cents."""

from dataclasses import dataclass, field
from typing import Any, Literal

from models.games.machine import Event

Outcome = Literal["finished", "dropped", "interrupted", "not_seated", "no_consent"]
Source = Literal["live", "pilot", "demo", "rehearsal"]
OUTAGE = "outage"  # the reason of someone who never came back after one


@dataclass(frozen=True)
class Opened(Event, kind="opened"):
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


@dataclass(frozen=True)
class Arrived(Event, kind="arrived"):
    person: str


@dataclass(frozen=True)
class Consented(Event, kind="consented"):
    person: str


@dataclass(frozen=True)
class QuizAnswered(Event, kind="quiz_answered"):
    person: str
    answers: dict[str, str]
    wrong: list[str]


@dataclass(frozen=True)
class Connected(Event, kind="connected"):
    """Their first open tab on the game page."""

    person: str


@dataclass(frozen=True)
class Disconnected(Event, kind="disconnected"):
    """Their last open tab on the game page is gone."""

    person: str
    by_outage: bool = False


@dataclass(frozen=True)
class SharedBrowser(Event, kind="shared_browser"):
    """Their browser has come under another ID too. `twins` are its other places in this session."""

    person: str
    twins: list[str]


@dataclass(frozen=True)
class Started(Event, kind="started"):
    """The door lets these people into a new game."""

    game: int
    people: list[str]
    treatment: dict[str, Any]
    waiting_pay: dict[str, int]


@dataclass(frozen=True)
class Left(Event, kind="left"):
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


@dataclass(frozen=True)
class CameBack(Event, kind="came_back"):
    """In time to show that they had not vanished when they were sent away."""

    person: str


@dataclass(frozen=True)
class Faulted(Event, kind="faulted"):
    """An error in our code. The game ends, and its players keep their earnings."""

    error: str


@dataclass(frozen=True)
class Ended(Event, kind="ended"):
    """Everyone has left the game."""


@dataclass(frozen=True)
class Surveyed(Event, kind="surveyed"):
    person: str
    answers: dict[str, str]
    pasted: bool


@dataclass(frozen=True)
class Debriefed(Event, kind="debriefed"):
    person: str


@dataclass(frozen=True)
class Paused(Event, kind="paused"):
    """The experimenter stops the session's clock, or starts it again."""

    paused: bool


@dataclass(frozen=True)
class SessionClosed(Event, kind="session_closed"):
    """The experimenter has ended the session. Everyone leaves, and nobody else may enter."""


@dataclass(frozen=True)
class ClockRead(Event, kind="clock_read"):
    """Marks the time while all is quiet, so that a restart does not wipe out a long wait."""
