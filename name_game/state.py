"""A name game as its events leave it.

- An occupied seat is resting, free or in one pair.
- Every wait has a timer, so the game always moves on.
- The running counts make a move cost the same however large the network.
"""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil
from typing import Literal

from coordlab.engine import Event, Timers, events
from models.names import likeness, written
from models.networks import neighbor_lists

from . import messages as m
from .memory import Memory
from .settings import NameGameSettings

# Of timers due together, these run in alphabetical order: answers before their deadline.
Reason = Literal["absence", "answer", "deadline", "left", "limit", "patience", "rest"]
PACE_SAMPLE = 50
# Pauses end on a common beat. Players of equal speed would otherwise come free two pairs at a
# time, always the same two, and the network would fall apart into fours.
BEAT = 1 / 16


@dataclass
class Seat:
    role: m.Role | None
    person: str | None
    name_order: list[str]
    memory: Memory | None
    history: deque[list[object]]  # round, name, partner's name, change in earnings
    spellings: dict[str, str] = field(default_factory=dict)  # as it last typed or first saw them
    present: bool = True
    partner: int | None = None
    last_partner: int | None = None
    paired_at: float = 0.0
    name: str | None = None  # in the round under way
    last_name: str | None = None
    impatient: bool = False
    rounds: int = 0
    blanks: int = 0
    total: int = 0


@dataclass
class State:
    settings: NameGameSettings
    seats: list[Seat] = field(default_factory=list)
    neighbors: list[list[int]] | None = None  # None when all are neighbours
    seat_of: dict[str, int] = field(default_factory=dict)  # people still playing
    free: dict[int, None] = field(default_factory=dict)
    resting: dict[int, list[int]] = field(default_factory=dict)  # by the seat that has the timer
    pairs: int = 0
    timers: Timers[tuple[Reason, int]] = field(default_factory=Timers)
    behind: set[int] = field(default_factory=set)  # people short of the required rounds
    most_rounds: int = 0  # played by a person
    answer_times: deque[float] = field(default_factory=lambda: deque(maxlen=PACE_SAMPLE))
    said: Counter[str] = field(default_factory=Counter)
    names: dict[str, str] = field(default_factory=dict)  # by likeness, the first form in this game
    # The crowd is every occupied seat but the confederates'.
    crowd: int = 0
    crowd_rounds: int = 0
    crowd_names: Counter[str | None] = field(default_factory=Counter)  # each one's last
    trigger: m.Triggered | None = None
    closed: str = ""  # why

    def neighbors_of(self, number: int) -> Iterable[int]:
        """The occupied ones."""
        near = range(len(self.seats)) if self.neighbors is None else self.neighbors[number]
        return (other for other in near if other != number and self.seats[other].role)

    def known_as(self, name: str) -> str:
        """Names that match are stored in one form, so that tables need only compare them."""
        return self.names.get(likeness(name), name)

    def apply(self, event: Event, now: float) -> list[int]:
        """Returns the seats whose view changes. Nobody learns that their partner has answered."""
        match event:
            case m.Named():
                self._name(event, now)
                return [event.seat]
            case m.Paired():
                self._pair(event, now)
                return event.seats
            case m.Resolved():
                self._resolve(event, now)
                return event.seats
            case m.Freed():
                self._free(event.seats, now)
            case m.Waited():
                self.seats[event.seat].impatient = True
                self._keep_waiting(event.seat, now)
            case m.Seated():
                self._seat(event, now)
                return list(self.seat_of.values())
            case events.Connected() | events.Disconnected():
                self._set_presence(self.seat_of[event.person], type(event) is events.Connected, now)
            case events.Left():
                self._leave(self.seat_of.pop(event.person), event.is_dropout, now)
            case m.Replaced():
                self.seats[event.seat].role = "bot"
                self.timers.set(("left", event.seat), None)
                self.timers.set(("answer", event.seat), event.answer_at)
                self._set_presence(event.seat, True, now)
            case m.Triggered():
                self.trigger = event
            case m.Closed():
                self.closed = event.reason
                self.timers.set(("limit", 0), None)
        return []

    def _seat(self, seated: m.Seated, now: float) -> None:
        settings = self.settings
        ours = filter(None, [settings.confederate_name, *settings.stock_names()])
        self.names = {likeness(name): name for name in ours}
        for number, (role, person) in enumerate(zip(seated.roles, seated.people, strict=True)):
            memory = None
            if settings.stand_ins or not person:
                seed = seated.dice[number] if seated.dice else 0
                memory = Memory(seed, [(None, seated.first_names[number])])
            history = deque[list[object]](maxlen=settings.history_rounds)
            self.seats.append(Seat(role, person, seated.name_orders[number], memory, history))
            if person:
                self.seat_of[person] = number
        if seated.edges is not None:
            self.neighbors = neighbor_lists(len(self.seats), seated.edges)
        self.behind = set(self.seat_of.values())
        self.crowd = self.crowd_names[None] = sum(r in ("human", "bot") for r in seated.roles)
        self._rest(list(range(len(self.seats))), now + settings.start_seconds)
        self.timers.set(("limit", 0), now + settings.game_seconds)

    def _rest(self, seats: list[int], until: float) -> None:
        self.resting[seats[0]] = seats
        self.timers.set(("rest", seats[0]), ceil(until / BEAT) * BEAT)

    def _free(self, seats: list[int], now: float) -> None:
        del self.resting[seats[0]]
        self.timers.set(("rest", seats[0]), None)
        for number in seats:
            if self.seats[number].role:
                self.free[number] = None
                self.seats[number].impatient = False
                self._keep_waiting(number, now)

    def _keep_waiting(self, number: int, now: float) -> None:
        self.timers.set(("patience", number), now + self.settings.rematch_seconds)

    def _stop_waiting(self, number: int) -> None:
        self.free.pop(number, None)
        self.timers.set(("patience", number), None)

    def _pair(self, paired: m.Paired, now: float) -> None:
        for number, other, at in zip(
            paired.seats, paired.seats[::-1], paired.answer_at, strict=True
        ):
            self._stop_waiting(number)
            self.seats[number].partner, self.seats[number].paired_at = other, now
            self.timers.set(("answer", number), at)
        self.timers.set(("deadline", min(paired.seats)), now + self.settings.round_seconds)
        self.pairs += 1

    def _name(self, named: m.Named, now: float) -> None:
        seat = self.seats[named.seat]
        seat.name = named.name
        self.names.setdefault(likeness(named.name), named.name)
        if named.typed:
            seat.spellings[named.name] = written(named.typed)
        self.timers.set(("answer", named.seat), None)
        if seat.person:
            self.answer_times.append(now - seat.paired_at)

    def _resolve(self, resolved: m.Resolved, now: float) -> None:
        names = [self.seats[number].name for number in resolved.seats]
        seats = resolved.seats
        sides = zip(seats, seats[::-1], names, names[::-1], resolved.earned, strict=True)
        for number, other, name, heard, earned in sides:
            seat = self.seats[number]
            if heard and (spelling := self.seats[other].spellings.get(heard)):
                seat.spellings.setdefault(heard, spelling)
            seat.rounds += 1
            seat.total += earned
            seat.blanks = 0 if name else seat.blanks + 1
            change = "+" * (earned > 0) + self.settings.money(earned) if earned else ""
            seat.history.append([seat.rounds, name, heard, change])
            seat.last_partner, seat.partner, seat.name = seat.partner, None, None
            self.timers.set(("answer", number), None)
            if seat.memory:
                seat.memory.rounds.append((name, heard))
            if seat.person:
                self.most_rounds = max(self.most_rounds, seat.rounds)
            if seat.rounds >= self.settings.rounds:
                self.behind.discard(number)
            if seat.role in ("human", "bot"):
                self.crowd_rounds += 1
                self.crowd_names[seat.last_name] -= 1
                seat.last_name = name or seat.last_name
                self.crowd_names[seat.last_name] += 1
            if name:
                self.said[name] += 1
        self.timers.set(("deadline", min(resolved.seats)), None)
        self._rest(resolved.seats, now + self.settings.feedback_seconds)
        self.pairs -= 1

    def _set_presence(self, number: int, present: bool, now: float) -> None:
        self.seats[number].present = present
        self.timers.set(
            ("absence", number), None if present else now + self.settings.absence_seconds
        )
        if present and number in self.free:  # freeing them afresh looks for a partner
            self._stop_waiting(number)
            self._rest([number], now)

    def _leave(self, number: int, dropped: bool, now: float) -> None:
        self.seats[number].person, self.seats[number].present = None, False
        self.behind.discard(number)
        self.timers.set(("absence", number), None)
        if dropped and self.settings.stand_ins:
            self.timers.set(("left", number), now)
        else:
            self._empty(number)
            if (partner := self.seats[number].partner) is not None and self.seats[partner].name:
                self.timers.set(("deadline", min(number, partner)), now)

    def _empty(self, number: int) -> None:
        seat = self.seats[number]
        seat.role = None
        self._stop_waiting(number)
        self.crowd -= 1
        self.crowd_rounds -= seat.rounds
        self.crowd_names[seat.last_name] -= 1
