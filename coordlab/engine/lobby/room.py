"""Who is in the lobby: the state that its events build."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from coordlab.engine import events
from coordlab.engine.lobby import messages as m
from coordlab.engine.lobby.settings import GroupSettings
from coordlab.engine.machine import Event
from coordlab.engine.timers import Timers

# Someone who is absent has no tab open. Someone who is away has, but missed a call.
Status = Literal["absent", "away", "aside", "waiting", "called", "ready"]
HERE: tuple[Status, ...] = ("waiting", "called", "ready")
PAID: tuple[Status, ...] = ("aside", *HERE)
BLINK_SECONDS = 5.0  # an absence this short, such as a reload, costs nothing


@dataclass
class Guest:
    arrival: int
    since: float
    status: Status = "absent"
    waited: float = 0.0  # up to `since`
    unanswered: float = 0.0  # seconds of a call that they ignored, paid only if they come back
    reprieved: bool = False
    before: tuple[Status, float | None] = ("absent", None)  # their absence, with its deadline

    def seconds_here(self, now: float) -> float:
        return self.waited + (now - self.since) * (self.status in PAID)

    def become(self, status: Status, now: float) -> None:
        if self.status == "called" and status not in PAID:
            self.unanswered += now - self.since
        else:
            self.waited = self.seconds_here(now)
        if status in PAID:
            self.waited, self.unanswered = self.waited + self.unanswered, 0.0
        self.since, self.status = now, status


@dataclass
class Room:
    settings: GroupSettings
    places: int
    guests: dict[str, Guest] = field(default_factory=dict)
    # Dicts as ordered sets, so that a seeded run repeats.
    by_status: dict[Status, dict[str, None]] = field(
        default_factory=lambda: {status: {} for status in ("absent", "away", *PAID)}
    )
    limits: Timers[str] = field(default_factory=Timers)
    answers: Timers[str] = field(default_factory=Timers)  # when a call or confirmation lapses
    passed: set[str] = field(default_factory=set)  # seated, or gone for good
    formed: list[int] = field(default_factory=list)  # each network's treatment
    plan: int | None = None
    last_call: m.LastCall | None = None
    twins: dict[str, set[str]] = field(default_factory=dict)  # other places of the same browser
    blinking: set[str] = field(default_factory=set)  # nothing is decided until they are back
    blink_ends: float = 0.0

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
                return self._connect(event.person, now)
            case events.Disconnected():
                return self._disconnect(event.person, now)
            case m.GaveUp():
                self.blinking.clear()
            case events.SharedBrowser():
                self.twins.setdefault(event.person, set()).update(event.twins)
            case m.SetAside():
                return self._set([event.person], "aside", now)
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

    def _connect(self, person: str, now: float) -> list[str]:
        if person not in self.guests:
            self.guests[person] = Guest(len(self.guests) + len(self.passed), now)
            self.limits.set(person, now + self.settings.lobby_seconds)
        guest = self.guests[person]
        self.blinking.discard(person)
        status, until = guest.before
        if status in PAID and now - guest.since <= BLINK_SECONDS:
            guest.waited += now - guest.since
            if status == "ready":
                return self._set([person], status, now, until)
        return self._set([person], "waiting", now)

    def _disconnect(self, person: str, now: float) -> list[str]:
        guest = self.guests[person]
        guest.before = guest.status, self.answers.get(person)
        if guest.status in HERE:
            if not self.blinking:  # later ones do not prolong it, or a busy lobby would never start
                self.blink_ends = now + BLINK_SECONDS
            self.blinking.add(person)
        return self._set([person], "absent", now)

    def _set(
        self, people: list[str], status: Status, now: float, until: float | None = None
    ) -> list[str]:
        for person in people:
            guest = self.guests[person]
            self.by_status[guest.status].pop(person, None)
            self.by_status[status][person] = None
            guest.become(status, now)
            self.answers.set(person, until)
        return people

    def _remove(self, people: list[str]) -> None:
        self.passed.update(people)
        self.blinking.difference_update(people)
        for person in people:
            if guest := self.guests.pop(person, None):
                del self.by_status[guest.status][person]
                self.limits.set(person, None)
                self.answers.set(person, None)
