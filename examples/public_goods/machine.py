"""The rules. Only `apply` changes the state; `decide` and `advance` say what happens."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Literal

from coordlab import engine
from coordlab.engine import Command, Ended, Event, Events, Left, Machine, Refusal, Started, View
from models.networks import Edges, draw_network, neighbor_lists

from .settings import Settings


class Contribute(Command):
    type: Literal["contribute"] = "contribute"
    round: int  # so that a repeated or late message counts for no other round
    amount: int


class Seated(Event, kind="seated"):
    people: list[str | None]  # None is a bot
    edges: Edges


class RoundBegan(Event, kind="round_began"):
    round: int


class Contributed(Event, kind="contributed"):
    round: int
    seat: int
    amount: int


class RoundEnded(Event, kind="round_ended"):
    earned: list[int]  # cents, by seat


class PublicGoods(Machine):
    def __init__(self, settings: Settings, started: Started) -> None:
        self.settings, self.people = settings.treated(started.treatment), list(started.people)
        self.seats: list[str | None] = []
        self.phase, self.round, self.until = "result", 0, 0.0
        self.given: dict[int, int] = {}  # in this round, by seat
        self.totals, self.misses = Counter[int](), Counter[int]()

    def decide(self, person: str, command: Contribute, now: float, rng: Random) -> Events:
        seat = self.seats.index(person)
        is_due = self.phase == "choose" and seat not in self.given
        if not (is_due and command.round == self.round):
            raise Refusal
        if not 0 <= command.amount <= self.settings.tokens:
            raise Refusal(f"Choose from 0 to {self.settings.tokens}.")
        yield Contributed(self.round, seat, command.amount)

    def advance(self, now: float, rng: Random) -> Events:
        if not self.seats:
            everyone = self.settings.with_bots(self.people)
            edges = draw_network(self.settings.network, len(everyone), rng)
            yield Seated(rng.sample(everyone, len(everyone)), edges)
        if self.phase == "choose" and (now >= self.until or self._all_have_chosen()):
            yield RoundEnded([self._pay(seat) for seat in range(len(self.seats))])
            for person in list(self.people):
                if self.misses[self.seats.index(person)] >= self.settings.misses_to_drop:
                    yield Left(person, "dropped", "silent", self.earned(person, now))
        if self.phase == "result" and now >= self.until and self.people:
            yield from self._go_on(now, rng)
        if not self.people:
            yield Ended()

    def apply(self, event: Event, now: float) -> Iterable[str]:
        match event:
            case Seated():
                self.seats = event.people
                self.neighbors = neighbor_lists(len(self.seats), event.edges)
            case RoundBegan():
                self.phase, self.round, self.given = "choose", event.round, {}
                self.until = now + self.settings.round_seconds
            case Contributed():
                self.given[event.seat] = event.amount
                return ()  # nobody else may see it yet
            case RoundEnded():
                self.phase, self.until = "result", now + self.settings.result_seconds
                for seat, cents in enumerate(event.earned):
                    self.totals[seat] += cents
                    self.misses[seat] = 0 if seat in self.given else self.misses[seat] + 1
            case Left():
                self.people.remove(event.person)
        return self.people

    def view(self, person: str, now: float) -> View:
        seat, over = self.seats.index(person), self.phase == "result"
        return {
            "phase": "sent" if seat in self.given and not over else self.phase,
            "round": self.round,
            "seconds_left": engine.seconds_left(self.until, now),
            "total": self.settings.money(self.totals[seat]),
            "own": self.given.get(seat),
            "others": [self.given.get(other, 0) for other in self.neighbors[seat]] if over else [],
        }

    def next_deadline(self) -> float:
        return self.until

    def earned(self, person: str, now: float) -> int:
        return self.totals[self.seats.index(person)]

    def was_ignored_by(self, person: str) -> bool:
        return 0 < self.round == self.misses[self.seats.index(person)]

    def _all_have_chosen(self) -> bool:
        return all(self.seats.index(person) in self.given for person in self.people)

    def _pay(self, seat: int) -> int:
        if seat not in self.given or self.seats[seat] not in (None, *self.people):
            return 0  # or not answering would be the best move; and whoever left has been paid
        pot = [self.given.get(one, 0) for one in (seat, *self.neighbors[seat])]
        tokens = self.settings.tokens - pot[0] + self.settings.multiplier * sum(pot) / len(pot)
        return round(tokens * engine.to_cents(self.settings.token_value))

    def _go_on(self, now: float, rng: Random) -> Events:
        if self.round == self.settings.rounds:
            yield from [Left(one, "finished", "", self.earned(one, now)) for one in self.people]
            return
        before = self.given
        yield RoundBegan(self.round + 1)
        for seat, person in enumerate(self.seats):
            if person is None:  # a bot gives what one of its neighbours last gave
                copied = before.get(rng.choice(self.neighbors[seat]), self.settings.tokens // 2)
                yield Contributed(self.round, seat, copied)
