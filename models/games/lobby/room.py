"""Who is in the lobby: the state that its events build."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from models.games import events
from models.games.lobby import messages as m
from models.games.lobby.settings import GroupSettings
from models.games.machine import Event
from models.games.timers import Timers

# Someone who is absent has no tab open. Someone who is away has, but missed a call.
Status = Literal["absent", "away", "waiting", "called", "ready"]
HERE: tuple[Status, ...] = ("waiting", "called", "ready")


@dataclass
class Guest:
    arrival: int
    since: float
    status: Status = "absent"
    waited: float = 0.0  # up to `since`
    reprieved: bool = False

    def seconds_here(self, now: float) -> float:
        return self.waited + (now - self.since) * (self.status in HERE)


@dataclass
class Room:
    settings: GroupSettings
    places: int
    guests: dict[str, Guest] = field(default_factory=dict)
    # Dicts as ordered sets, so that a seeded run repeats.
    by_status: dict[Status, dict[str, None]] = field(
        default_factory=lambda: {status: {} for status in ("absent", "away", *HERE)}
    )
    limits: Timers[str] = field(default_factory=Timers)
    answers: Timers[str] = field(default_factory=Timers)  # when a call or confirmation lapses
    passed: set[str] = field(default_factory=set)  # seated, or gone for good
    formed: list[int] = field(default_factory=list)  # each network's treatment
    plan: int | None = None
    last_call: m.LastCall | None = None

    def __post_init__(self) -> None:
        self.variants = self.settings.variants()

    @property
    def next_network(self) -> GroupSettings:
        return self.variants[self.plan or 0]

    @property
    def here(self) -> int:
        return sum(len(self.by_status[status]) for status in HERE)

    @property
    def tenths_full(self) -> int:
        """All that guests learn of the numbers. It changes too seldom for telling all to cost."""
        return min(10 * self.here // self.next_network.people_seats, 10)

    def apply(self, event: Event, now: float) -> Iterable[str]:
        before = self.tenths_full
        touched = self._apply(event, now)
        return touched if self.tenths_full == before else list(self.guests)

    def _apply(self, event: Event, now: float) -> list[str]:
        match event:
            case events.Connected():
                if event.person not in self.guests:
                    self.guests[event.person] = Guest(len(self.guests) + len(self.passed), now)
                    self.limits.set(event.person, now + self.settings.lobby_seconds)
                return self._set([event.person], "waiting", now)
            case events.Disconnected():
                return self._set([event.person], "absent", now)
            case events.Left():
                self._remove([event.person])
            case events.Started():
                self._remove(event.people)
                self.formed.append(self.plan or 0)
                self.plan = None
            case m.Planned():
                self.plan = event.treatment
            case m.Called():
                return self._set(event.people, "called", now, event.until)
            case m.Confirmed():
                return self._set([event.person], "ready", now, event.until)
            case m.Missed():
                return self._set([event.person], "away", now)
            case m.StoodDown():
                return self._set(event.people, "waiting", now)
            case m.LastCall():
                self.last_call = event
            case m.LastCallEnded():
                self.last_call = None
            case m.Reprieved():
                self.guests[event.person].reprieved = True
                self.limits.set(event.person, event.until)
        return []

    def _set(
        self, people: list[str], status: Status, now: float, until: float | None = None
    ) -> list[str]:
        for person in people:
            guest = self.guests[person]
            self.by_status[guest.status].pop(person, None)
            self.by_status[status][person] = None
            guest.waited, guest.since, guest.status = guest.seconds_here(now), now, status
            self.answers.set(person, until)
        return people

    def _remove(self, people: list[str]) -> None:
        self.passed.update(people)
        for person in people:
            if guest := self.guests.pop(person, None):
                del self.by_status[guest.status][person]
                self.limits.set(person, None)
                self.answers.set(person, None)
