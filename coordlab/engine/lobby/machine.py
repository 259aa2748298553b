"""The lobby's decisions.

- Once enough people are here, all are called. The first to confirm are seated.
- Only someone who is connected, and confirmed within the last minute or so, is ever seated.
- A reload changes nothing: the lobby waits a moment for a tab that has just closed.
- No browser is in the queue twice.
- Nobody stays longer than the limit, plus one ready check and that moment.
- No clock runs while the lobby is empty.
"""

from collections.abc import Iterable
from decimal import Decimal
from random import Random

from coordlab.engine.events import Left, Started
from coordlab.engine.lobby import messages as m
from coordlab.engine.lobby.room import HERE, Room
from coordlab.engine.lobby.settings import GroupSettings
from coordlab.engine.machine import Command, Event, Events, Machine, Refusal, View, seconds_left
from coordlab.engine.money import to_cents

FRESH_FOR = 3  # a confirmation holds for this many ready checks


class Lobby(Machine):
    def __init__(self, settings: GroupSettings, places: int) -> None:
        self.settings = settings
        self.room = Room(settings, places)

    def decide(self, person: str, command: Command, now: float, rng: Random) -> Events:
        guest = self.room.guests.get(person)
        if isinstance(command, m.Ready) and guest and guest.status in ("called", "away"):
            yield m.Confirmed(person, now + FRESH_FOR * self.settings.ready_seconds)
        elif isinstance(command, m.StartNow):
            fewest = self.room.next_network.fewest_possible()
            if self.room.last_call and self.room.here >= self.room.last_call.fewest:
                raise Refusal("Everyone in the lobby has already been called.")
            if self.room.here < fewest:
                raise Refusal(f"A network needs at least {fewest} in the lobby.")
            yield self._last_call(max(fewest, min(self.settings.min_people, self.room.here)), now)
        else:
            raise Refusal

    def advance(self, now: float, rng: Random) -> Events:
        while event := self._next_event(now, rng):
            yield event
            last_call = self.room.last_call
            if isinstance(event, Started) and last_call:  # the rest start only if policy allows
                yield m.LastCall(last_call.until, self.room.next_network.fewest_allowed())

    def apply(self, event: Event, now: float) -> Iterable[str]:
        return self.room.apply(event, now)

    def view(self, person: str, now: float) -> View:
        room, guest = self.room, self.room.guests.get(person)
        if guest is None:
            return {"phase": "loading"}
        deadline = (room.answers if guest.status == "called" else room.limits).get(person)
        return {
            "phase": guest.status if guest.status in ("called", "ready", "away") else "lobby",
            "tenths_full": room.tenths_full,
            "seconds_left": seconds_left(deadline or now, now),
        }

    def next_deadline(self) -> float | None:
        room = self.room
        if room.blinking:
            return room.blink_ends
        last_call = room.last_call.until if room.last_call else None
        deadlines = (room.limits.next_deadline(), room.answers.next_deadline(), last_call)
        return min((due for due in deadlines if due is not None), default=None)

    def admits_more(self) -> bool:
        return not self._no_more_networks()

    def was_ignored_by(self, person: str) -> bool:
        guest = self.room.guests.get(person)
        if guest is None:
            return False
        return (guest.before[0] if guest.status == "absent" else guest.status) == "away"

    def earned(self, person: str, now: float) -> int:
        guest = self.room.guests.get(person)
        minutes = Decimal(guest.seconds_here(now) if guest else 0) / 60
        return to_cents(self.settings.waiting_pay * minutes)

    def _next_event(self, now: float, rng: Random) -> Event | None:
        room = self.room
        if room.blinking:
            return m.GaveUp() if now >= room.blink_ends else None
        if not room.guests:
            return m.LastCallEnded() if room.last_call else None
        if room.plan is None:
            uses = [(room.formed.count(n), rng.random(), n) for n in range(len(room.variants))]
            return m.Planned(min(uses)[2])
        if self._no_more_networks():
            return self._release(next(iter(room.guests)), "full", now)
        if person := room.answers.first_due(now):
            called = room.guests[person].status == "called"
            return m.Missed(person) if called else m.StoodDown([person])
        return self._part_twins() or self._start(now) or self._call(now) or self._time_up(now)

    def _no_more_networks(self) -> bool:
        room, limit = self.room, self.settings.networks
        if limit and len(room.formed) >= limit:
            return True
        too_few_left = room.places - len(room.passed) < room.next_network.fewest_allowed()
        return too_few_left and bool(room.formed) and not self.settings.manual_start

    def _part_twins(self) -> Event | None:
        guests = self.room.guests
        for person, twins in self.room.twins.items():
            if guest := guests.get(person):
                queuing = [guests[t] for t in twins if t in guests and guests[t].status in HERE]
                if guest.status in HERE and any(t.arrival < guest.arrival for t in queuing):
                    return m.SetAside(person)
                if guest.status == "aside" and not queuing:
                    return m.StoodDown([person])
        return None

    def _start(self, now: float) -> Event | None:
        room, last_call = self.room, self.room.last_call
        seats, ready = room.next_network.people_seats, room.by_status["ready"]
        if last_call is None and self.settings.manual_start:
            return None
        if seats == 1 and room.by_status["waiting"]:  # nobody else's time is at stake
            return self._seat([next(iter(room.by_status["waiting"]))], now)
        if len(ready) >= seats:
            return self._seat(sorted(ready, key=lambda p: room.guests[p].arrival)[:seats], now)
        if last_call and (now >= last_call.until or self._all_answered(last_call)):
            enough = len(ready) >= last_call.fewest
            return self._seat(list(ready), now) if enough else m.LastCallEnded()
        return None

    def _all_answered(self, last_call: m.LastCall) -> bool:
        """Someone whose tab closed during the call may only be reloading it."""
        room, began = self.room, last_call.until - self.settings.ready_seconds
        absent = (room.guests[person] for person in room.by_status["absent"])
        return len(room.by_status["ready"]) == room.here and all(g.since < began for g in absent)

    def _call(self, now: float) -> Event | None:
        room, network = self.room, self.room.next_network
        waiting, called = room.by_status["waiting"], room.by_status["called"]
        if room.last_call:
            wanted = room.here >= room.last_call.fewest
        elif self.settings.manual_start:
            wanted = False
        else:
            wanted = room.here >= network.people_seats
            come = len(room.passed) + room.here + len(room.by_status["aside"])
            if not wanted and come >= room.places and room.here >= network.fewest_allowed():
                return self._last_call(network.fewest_allowed(), now)
        if wanted and waiting:
            until = room.last_call.until if room.last_call else now + self.settings.ready_seconds
            return m.Called(list(waiting), until)
        return m.StoodDown(list(called)) if called and not wanted else None

    def _time_up(self, now: float) -> Event | None:
        room = self.room
        if (person := room.limits.first_due(now)) is None:
            return None
        guest, fewest = room.guests[person], room.next_network.fewest_allowed()
        hopeful = room.last_call or room.here >= fewest
        if guest.reprieved or guest.status not in HERE or not hopeful:
            return self._release(person, "timeout", now)
        if room.last_call is None:
            return self._last_call(fewest, now)
        return m.Reprieved(person, room.last_call.until)

    def _last_call(self, fewest: int, now: float) -> Event:
        return m.LastCall(now + self.settings.ready_seconds, fewest)

    def _seat(self, people: list[str], now: float) -> Event:
        treatments, room = self.settings.all_treatments(), self.room
        treatment = treatments[room.plan or 0] if treatments else {}
        pay = {person: self.earned(person, now) for person in people}
        return Started(len(room.formed) + 1, people, treatment, pay)

    def _release(self, person: str, reason: str, now: float) -> Event:
        return Left(person, "not_seated", reason, self.earned(person, now))
