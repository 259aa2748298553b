"""The name game's decisions. A person goes round

    naming -> answered -> result -> naming ...

- Only neighbours meet, and nobody is in two pairs.
- A view holds one's own history. It never shows a seat, a role or a partner's pending name.
- A round ends when both have answered, or at its limit.
"""

from collections.abc import Iterable
from random import Random

from coordlab.engine import (
    Command,
    Ended,
    Event,
    Events,
    Left,
    Machine,
    Outcome,
    Refusal,
    Started,
    View,
    seconds_left,
    to_cents,
)
from models.names import normalise

from . import bots
from . import messages as m
from .pairing import SCHEDULES
from .seating import seat_everyone
from .settings import NameGameSettings
from .state import Reason, Seat, State


class NameGame(Machine):
    def __init__(self, settings: NameGameSettings, started: Started) -> None:
        self.settings = settings.treated(started.treatment) if started.treatment else settings
        self.people = started.people
        self.state = State(self.settings)
        self.listed = {normalise(name): name for name in self.settings.spellings}
        self.reward, self.penalty = to_cents(settings.reward), to_cents(settings.penalty)

    def decide(self, person: str, command: Command, now: float, rng: Random) -> Events:
        number = self.state.seat_of[person]
        seat = self.state.seats[number]
        due = seat.partner is not None and seat.name is None
        if not (due and isinstance(command, m.SayName) and command.round == seat.rounds + 1):
            raise Refusal
        name = self.state.known_as(normalise(command.name))
        if hint := self.settings.objection_to(name):
            raise Refusal(hint)
        named = m.Named(number, name, command.name, command.response_ms, command.pasted)
        yield from self._answer(named, rng)

    def advance(self, now: float, rng: Random) -> Events:
        state = self.state
        if not state.seats:
            yield seat_everyone(self.settings, self.people, rng)
        while True:
            if not state.closed and not state.behind:
                yield from self._close(m.Closed("rounds" if state.seat_of else "nobody_left"))
            elif not state.closed and state.most_rounds >= self.settings.round_cap:
                yield from self._close(m.Closed("max_rounds"))
            if (timer := state.timers.first_due(now)) is None:
                break
            yield from self._on_timer(*timer, now, rng)
        if not state.seat_of and (state.closed == "nobody_left" or not state.pairs):
            yield Ended()

    def apply(self, event: Event, now: float) -> Iterable[str]:
        seats = self.state.seats
        return [
            person for number in self.state.apply(event, now) if (person := seats[number].person)
        ]

    def view(self, person: str, now: float) -> View:
        number = self.state.seat_of[person]
        seat = self.state.seats[number]
        view: View = {
            "phase": "result" if seat.rounds else "starting",
            "round": seat.rounds,
            "total": self.settings.money(seat.total),
            "history": list(seat.history),
            "names": seat.name_order,
            "spellings": self._spellings(seat),
        }
        if seat.partner is not None:
            deadline = seat.paired_at + self.settings.round_seconds
            view["phase"] = "answered" if seat.name else "naming"
            view |= {"round": seat.rounds + 1, "name": seat.name}
            view["seconds_left"] = seconds_left(deadline, now)
        return view

    def next_deadline(self) -> float | None:
        return self.state.timers.next_deadline()

    def earned(self, person: str, now: float) -> int:
        number = self.state.seat_of.get(person)
        return 0 if number is None else self.state.seats[number].total

    def was_ignored_by(self, person: str) -> bool:
        seat = self.state.seats[self.state.seat_of[person]]
        return 0 < seat.rounds == seat.blanks

    def _spellings(self, seat: Seat) -> dict[str, str]:
        """Of the names that need more than a capital first letter."""
        known = seat.spellings | self.listed
        return {name: shown for name, shown in known.items() if shown != name.capitalize()}

    def _on_timer(self, reason: Reason, number: int, now: float, rng: Random) -> Events:
        seat = self.state.seats[number]
        match reason:
            case "answer":
                yield from self._answer(bots.answer(self.state, number, rng), rng)
            case "deadline":
                yield from self._resolve(number, rng)
            case "rest":
                yield from self._free_all_due(now, rng)
            case "patience":
                yield m.Waited(number)
                yield from self._look_for_partners([number], now, rng)
            case "absence":
                yield self._leave(seat, "dropped", "absent")
            case "left":
                owed = seat.partner is not None and seat.name is None
                yield m.Replaced(number, now + bots.answer_delay(self.state, rng) if owed else None)
            case "limit":
                yield from self._close(m.Closed("time_limit"))

    def _free_all_due(self, now: float, rng: Random) -> Events:
        seekers = []
        while (timer := self.state.timers.first_due(now)) and timer[0] == "rest":
            seekers += (seats := self.state.resting[timer[1]])
            yield m.Freed(seats)
        yield from self._look_for_partners(seekers, now, rng)

    def _answer(self, named: m.Named, rng: Random) -> Events:
        yield named
        partner = self._partner(named.seat)[1]
        if partner.name or not partner.role:
            yield from self._resolve(named.seat, rng)

    def _resolve(self, number: int, rng: Random) -> Events:
        own, (other, partner) = self.state.seats[number], self._partner(number)
        just_said = [own.name, partner.name]
        yield m.Resolved([number, other], [self._pay(own, partner), self._pay(partner, own)])
        for seat, name in zip((own, partner), just_said, strict=True):
            if seat.person and seat.blanks >= self.settings.blanks_to_drop:
                yield self._leave(seat, "dropped", "silent")
            if triggered := bots.trigger(self.state, name, rng):
                yield triggered

    def _pay(self, seat: Seat, partner: Seat) -> int:
        if not seat.person or (seat.name and not partner.name):
            return 0
        matched = seat.name and seat.name == partner.name
        return self.reward if matched else -min(self.penalty, seat.total)

    def _look_for_partners(self, seekers: list[int], now: float, rng: Random) -> Events:
        state = self.state
        yield from self._let_finish(seekers)
        if state.closed or not state.behind:
            return
        for pair in SCHEDULES[self.settings.pairing](state, seekers, rng):
            is_bot = [state.seats[number].role != "human" for number in pair]
            answer_at = [now + bots.answer_delay(state, rng) if bot else None for bot in is_bot]
            yield m.Paired(list(pair), answer_at)

    def _close(self, closed: m.Closed) -> Events:
        yield closed
        yield from self._let_finish(list(self.state.free))

    def _let_finish(self, free: list[int]) -> Events:
        """People leave between rounds, once they have seen their last result."""
        state = self.state
        for number in free:
            seat = state.seats[number]
            if not seat.person:
                continue
            if not (seat.rounds or seat.present):
                continue  # nothing shows yet whether they meant to play, but coming back would
            if state.closed:
                yield self._leave(seat, "finished", state.closed if number in state.behind else "")
            elif next(iter(state.neighbors_of(number)), None) is None:
                yield self._leave(seat, "finished", "no_neighbors")

    def _leave(self, seat: Seat, outcome: Outcome, reason: str) -> Left:
        assert seat.person
        return Left(seat.person, outcome, reason, seat.total)

    def _partner(self, number: int) -> tuple[int, Seat]:
        other = self.state.seats[number].partner
        assert other is not None
        return other, self.state.seats[other]
