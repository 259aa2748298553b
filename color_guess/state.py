"""A group's run of colour games, as its events leave it.

- A player lasts for all the games. A seat lasts for one, and stays as it was if its player leaves.
- A proposal looks at one seat and its neighbours, so it costs the same however large the group.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from coordlab.engine import Event, Timers, events
from models.networks import neighbor_lists

from . import messages as m
from .settings import ColorGuessSettings

Place = tuple[int, int]  # board and seat
PROPOSAL_SECONDS, PROPOSAL_BURST = 1.0, 20  # one a second, after a burst


@dataclass
class Player:
    person: str | None
    menu: str
    playing: bool = True  # to be seated in the next game
    place: Place | None = None
    points: int = 0  # in the last game scored
    total: int = 0
    silent_games: int = 0
    has_sent: bool = False  # a code, in any game


@dataclass
class Seat:
    clue: str
    neighbors: list[int]
    first_delay: float | None
    player: Player | None = None
    clue_seen: bool = False
    code: str | None = None
    proposals: int = 0
    known: list[int] = field(default_factory=list)  # neighbours' proposals at its own last one
    busy_until: float = 0.0  # each proposal adds to this, and time takes away

    def is_hasty(self, now: float) -> bool:
        return self.busy_until - now > (PROPOSAL_BURST - 1) * PROPOSAL_SECONDS


@dataclass
class Board:
    code: str
    seats: list[Seat]


@dataclass
class State:
    settings: ColorGuessSettings
    players: list[Player] = field(default_factory=list)
    people: dict[str, Player] = field(default_factory=dict)  # those still playing
    game: int = 0
    phase: m.Phase = "briefing"
    until: float = 0.0
    colors: str = ""
    boards: list[Board] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)  # at the last ranking, lowest first
    turns: Timers[Place] = field(default_factory=Timers)  # of bots and automata
    absences: Timers[str] = field(default_factory=Timers)

    def seat(self, place: Place) -> Seat:
        return self.boards[place[0]].seats[place[1]]

    def team(self, place: Place) -> list[Seat]:
        return [self.seat((place[0], other)) for other in self.seat(place).neighbors]

    def apply(self, event: Event, now: float) -> list[str]:
        """Returns the people whose view changes."""
        match event:
            case m.Proposed():
                return self._propose(event, now)
            case m.ClueSeen():
                self.seat((event.board, event.seat)).clue_seen = True
            case m.Reached():
                self._reach(event, now)
                return list(self.people)
            case m.Dealt():
                self._deal(event)
            case m.Scored():
                self._score(event)
            case m.Enrolled():
                self.players = list(map(Player, event.people, event.menus, strict=True))
                self.people = {player.person: player for player in self.players if player.person}
            case events.Connected():
                self.absences.set(event.person, None)
            case events.Disconnected():
                self.absences.set(event.person, now + self.settings.absence_seconds)
            case events.Left():
                player = self.people.pop(event.person)
                player.person, player.place, player.playing = None, None, self.settings.stand_ins
                self.absences.set(event.person, None)
        return []

    def _propose(self, proposed: m.Proposed, now: float) -> list[str]:
        place = proposed.board, proposed.seat
        seat, team = self.seat(place), self.team(place)
        seat.code = proposed.code
        seat.proposals += 1
        if seat.player:
            seat.player.has_sent = True
        seat.known = [other.proposals for other in team]
        seat.busy_until = max(seat.busy_until, now) + PROPOSAL_SECONDS
        self.turns.set(place, proposed.next_at)
        watching = [other.player for other in (seat, *team) if other.code]
        return [player.person for player in watching if player and player.person]

    def _reach(self, reached: m.Reached, now: float) -> None:
        self.phase, self.until, self.turns = reached.phase, reached.until, Timers()
        if self.phase == "briefing":
            self.game += 1
        elif self.phase == "play":
            for place, seat in self._seats():
                self.turns.set(place, None if seat.first_delay is None else now + seat.first_delay)
        elif self.phase == "ranking":
            self.totals = sorted(player.total for player in self.players if player.playing)

    def _seats(self) -> Iterator[tuple[Place, Seat]]:
        for number, board in enumerate(self.boards):
            yield from (((number, index), seat) for index, seat in enumerate(board.seats))

    def _deal(self, dealt: m.Dealt) -> None:
        self.colors, self.boards = dealt.colors, []
        for number, deal in enumerate(dealt.boards):
            self.boards.append(board := Board(deal["code"], []))
            neighbors = neighbor_lists(len(deal["seats"]), deal["edges"])
            for index, given in enumerate(deal["seats"]):
                board.seats.append(
                    seat := Seat(given["clue"], neighbors[index], given["first_delay"])
                )
                if given["player"] is not None:
                    seat.player = self.players[given["player"]]
                    seat.player.place = number, index

    def _score(self, scored: m.Scored) -> None:
        for player, points in zip(self.players, scored.points, strict=True):
            player.points = points
            player.total += points
            spoke = player.place and self.seat(player.place).code
            player.silent_games = 0 if spoke else player.silent_games + 1
