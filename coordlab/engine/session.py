"""A whole session as one pure state machine: its people, their admission and its running games.

- A person is in one machine at a time: admission, then at most one game.
- A person leaves once, with one outcome.
- No machine notices an outage or a pause. The clock stands still, and admission waits.
- An error in a game ends that game alone, and its players keep their earnings.
- A game that has ended leaves memory.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from random import Random

from coordlab.engine import commands, events
from coordlab.engine.game import Game
from coordlab.engine.machine import Command, Event, Events, Machine, Refusal, View
from coordlab.engine.outcomes import BACK_WITHIN_SECONDS, judge
from coordlab.engine.person import ADMISSION, Person
from coordlab.engine.timers import Timers

logger = logging.getLogger(__name__)

PAUSED = "The study is paused."


@dataclass
class Step:
    """One turn of the machine: its moment and dice going in, and what happened coming out."""

    now: float
    rng: Random
    events: list[tuple[int, Event]] = field(default_factory=list)  # each with its game's number
    touched: set[str] = field(default_factory=set)  # people whose view changed
    caused_from: int = 0  # the events before this one were due anyway
    refusal: str | None = None


class Session:
    def __init__(self, opened: events.Opened, game: Game) -> None:
        self.opened, self.game = opened, game
        self.settings = game.settings.checked(opened.settings).carrying(opened.rules)
        self.people: dict[str, Person] = {}
        self.machines: dict[int, Machine] = {
            ADMISSION: game.admission(self.settings, opened.places)
        }
        self.timers = Timers[int]()
        self.faults: list[tuple[int, str]] = []
        self.last_heard: dict[str, float] = {}  # each person's last form or change of connection
        self.places_taken = 0
        self.paused = self.closed = False
        self.awaited: set[str] | None = None  # after an outage, those whom it cut off

    @property
    def stands_still(self) -> bool:
        return self.paused or self.awaited is not None

    def admits_more(self) -> bool:
        has_room = not self.closed and self.places_taken < self.opened.places
        return has_room and self.machines[ADMISSION].admits_more()

    def can_start_a_game(self, now: float) -> bool:
        """With newcomers, and those of its people who are still about?"""
        about = sum(
            person.present or now - self.last_heard[code] < BACK_WITHIN_SECONDS
            for code, person in self.people.items()
            if person.stage in ("instructions", "waiting")
        )
        free = self.opened.places - self.places_taken
        return not self.paused and free + about >= self.settings.people_needed()

    def run(self, code: str, command: Command, step: Step) -> None:
        """Carry out one person's command, and all that follows from it."""
        self.tick(step)  # a command that comes after its deadline is late
        step.caused_from = len(step.events)
        step.touched.add(code)
        if code not in self.people and isinstance(command, commands.Arrive):
            self._record(ADMISSION, [events.Arrived(code)], step)
        if not (person := self.people.get(code)):
            return
        match command:
            case commands.ShareBrowser():
                self._drive(ADMISSION, iter([events.SharedBrowser(code, command.twins)]), step)
            case commands.Arrive() | commands.Consent() if self._is_too_late(person):
                self._dismiss([person], "session_ended" if self.closed else "full", step)
            case commands.Arrive() | commands.Connect() if person.outcome:
                if person.back_by is not None and step.now < person.back_by:
                    self._record(ADMISSION, [events.CameBack(code)], step)
            case commands.Arrive():
                pass
            case _:
                self._drive(person.game, self._decide(person, command, step), step)
        self.tick(step)

    def direct(self, command: Command, step: Step) -> None:
        """Carry out the experimenter's command. If it changes nothing, the refusal says why."""
        self.tick(step)
        match command:
            case _ if self.closed:
                step.refusal = "The session has already ended."
            case commands.Pause(paused=self.paused):
                step.refusal = f"The session is already {'paused' if self.paused else 'running'}."
            case commands.Pause():
                self._drive(ADMISSION, iter([events.Paused(command.paused)]), step)
            case commands.Remove():
                if (person := self.people.get(command.person)) and not person.outcome:
                    self._dismiss([person], "removed", step)
                else:
                    step.refusal = "They have already left." if person else "Nobody has that code."
            case commands.EndSession():
                self._record(ADMISSION, [events.SessionClosed()], step)
                self._dismiss(self.people.values(), "session_ended", step)
            case _ if self.paused:
                step.refusal = "Resume the session first."
            case _:
                self._drive(
                    ADMISSION,
                    self.machines[ADMISSION].decide("", command, step.now, step.rng),
                    step,
                )
        self.tick(step)

    def tick(self, step: Step) -> None:
        """Do all that is due."""
        while (number := self.timers.first_due(step.now)) is not None:
            self._drive(number, iter(()), step)

    def mark_time(self, step: Step) -> None:
        self._record(ADMISSION, [events.ClockRead()], step)

    def resume(self, step: Step) -> None:
        """After a refold, stand still until `go_on`, so that browsers can come back first."""
        if any(person.in_play for person in self.people.values()):
            self.awaited = {code for code, person in self.people.items() if person.present}
        for number in list(self.machines):  # the deadlines are the machines' own
            self._drive(number, iter(()), step)

    def go_on(self, step: Step) -> None:
        """Only now do the machines hear of those who have not come back."""
        missing, self.awaited = sorted(self.awaited or ()), None
        for person in (self.people[code] for code in missing):
            if person.present:
                self._record(person.game, [events.Disconnected(person.code, by_outage=True)], step)
        step.touched.update(self.people)
        for number in list(self.machines):
            self._drive(number, iter(()), step)

    def apply(self, number: int, event: Event, now: float) -> Iterable[str]:
        """Record an event of game `number`, and return the people whose view it changes."""
        if not event.shared:
            return self.machines[number].apply(event, now)
        codes = [event.person] if hasattr(event, "person") else []
        match event:
            case events.Arrived():
                self.people[event.person] = Person(event.person)
            case events.Started():
                self.machines[event.game] = self.game.machine(self.settings, event)
                self.timers.set(event.game, now)
                codes = event.people
            case events.Paused() | events.SessionClosed():
                self.paused = isinstance(event, events.Paused) and event.paused
                self.closed = isinstance(event, events.SessionClosed)
                return list(self.people)
            case events.Ended() | events.Faulted():
                if isinstance(event, events.Faulted):
                    self.faults.append((number, event.error))
                if number != ADMISSION:
                    self.machines.pop(number, None)
                    self.timers.set(number, None)
        for person in (self.people[code] for code in codes):
            self.places_taken -= person.holds_place
            person.apply(event, self.settings)
            self.places_taken += person.holds_place
            if not isinstance(event, events.SharedBrowser):
                self.last_heard[person.code] = now
        if isinstance(event, events.Left) and not self.people[event.person].holds_place:
            return codes  # admission never counted on them
        touched = list(codes)
        if number in self.machines:
            touched += self.machines[number].apply(event, now)
        if number != ADMISSION and isinstance(event, events.Left):  # it counts who is still in
            touched += self.machines[ADMISSION].apply(event, now)
        return touched

    def view(self, code: str, now: float) -> View:
        person = self.people[code]
        if not person.in_play:
            return {"phase": "over"}
        view = self.machines[person.game].view(code, now)
        return view | {"paused": self.paused, "clock_stopped": True} if self.stands_still else view

    def earning(self, person: Person, now: float) -> int:
        """What they have earned where they now are, and would keep on leaving."""
        return self.machines[person.game].earned(person.code, now) if person.in_play else 0

    def standing(self, code: str, now: float) -> Person:
        """A copy of this person, with their earnings so far if they are still in play."""
        person = replace(self.people[code])
        if person.in_play:
            person.credit(self.earning(person, now))
        return person

    def fault(self, number: int, error: Exception, step: Step) -> None:
        logger.error("Game %d stopped by an error", number, exc_info=error)
        machine = self.machines.get(number)
        inside = [p.code for p in self.people.values() if p.in_play and p.game == number]
        leaving = [
            events.Left(code, "interrupted", "error", machine.earned(code, step.now))
            for code in inside
            if machine
        ]
        ended = [events.Ended()] if machine and number != ADMISSION else []
        self._record(number, [events.Faulted(self.game.blame(error)), *leaving, *ended], step)

    def _decide(self, person: Person, command: Command, step: Step) -> Events:
        if not person.in_play:
            yield person.decide(command)
            return
        machine = self.machines[person.game]
        match command:
            case commands.Look():
                pass
            case commands.Connect():
                if self.awaited:
                    self.awaited.discard(person.code)
                if not person.present:
                    yield events.Connected(person.code)
            case commands.Disconnect():
                if person.present:
                    yield events.Disconnected(person.code)
            case commands.Leave():
                yield events.Left(
                    person.code, "dropped", "withdrew", self.earning(person, step.now)
                )
            case _ if self.paused:
                raise Refusal(PAUSED)
            case _ if person.game != ADMISSION and not isinstance(command, self.game.commands):
                raise Refusal  # such as a repeated answer to the lobby's call
            case _:
                yield from machine.decide(person.code, command, step.now, step.rng)

    def _admission_waits(self) -> bool:
        return self.paused or any(
            self.people[code].game == ADMISSION for code in self.awaited or ()
        )

    def _is_too_late(self, person: Person) -> bool:
        return person.stage == "consent" and not self.admits_more()

    def _dismiss(self, people: Iterable[Person], reason: str, step: Step) -> None:
        """All leave before any game reacts, so that one's leaving does not decide another's."""
        leaving = [person for person in people if person.outcome is None]
        for person in leaving:
            earned = self.earning(person, step.now)
            left = events.Left(person.code, person.dismissal(reason), reason, earned)
            self._record(person.game, [left], step)
        if self.closed:
            for number in sorted(self.machines.keys() - {ADMISSION}):
                self._record(number, [events.Ended()], step)
        for number in {person.game for person in leaving}:
            self._drive(number, iter(()), step)

    def _drive(self, number: int, decided: Events, step: Step) -> None:
        """Record what was decided, then let the machine draw the consequences."""
        try:
            try:
                self._record(number, decided, step)
            except Refusal as refusal:
                step.refusal = str(refusal)
                return
            if number == ADMISSION and self._admission_waits():
                self.timers.set(ADMISSION, None)
                return
            if machine := self.machines.get(number):
                self._record(number, machine.advance(step.now, step.rng), step)
            if machine := self.machines.get(number):
                deadline = machine.next_deadline()
                if deadline is not None and deadline <= step.now:
                    raise RuntimeError("a deadline has passed and nothing was done about it")
                self.timers.set(number, deadline)
        except Exception as error:
            self.timers.set(number, None)
            self.fault(number, error, step)

    def _record(self, number: int, happened: Iterable[Event], step: Step) -> None:
        for event in happened:
            if isinstance(event, events.Left):
                person = self.people[event.person]
                machine = self.machines.get(number) if person.in_play else None
                event = judge(event, person, machine, self.last_heard[person.code])
            step.touched.update(self.apply(number, event, step.now))
            step.events.append((number, event))
