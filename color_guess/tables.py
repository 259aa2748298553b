"""The colour game's tables."""

import json
from dataclasses import dataclass, field
from typing import Any

from coordlab.engine import (
    FLAGS,
    GROUP,
    NETWORKS,
    PARTICIPANT,
    SEAT,
    Column,
    Event,
    GroupLog,
    Left,
    Qualities,
    Record,
    Started,
    Table,
    Tables,
    flags_of,
)
from models.colors.clues import UNKNOWN, count_gaps
from models.networks import neighbor_lists

from . import messages as m
from .scores import count_right
from .settings import ColorGuessSettings

Cells = dict[str, Any]


@dataclass
class Rows:
    quality: Qualities
    games: list[Cells] = field(default_factory=list)
    clues: list[Cells] = field(default_factory=list)
    proposals: list[Cells] = field(default_factory=list)
    edges: list[Cells] = field(default_factory=list)


@dataclass
class Seat:
    row: Cells  # in the table of clues
    player: int | None
    secret: str
    neighbors: list[int]
    codes: list[str] = field(default_factory=lambda: [UNKNOWN])  # by proposal, from none
    last: Record | None = None


class Group:
    """Reads one group's events into the rows."""

    def __init__(self, settings: ColorGuessSettings, started: Started, rows: Rows) -> None:
        self.settings, self.started, self.rows = settings.treated(started.treatment), started, rows
        self.games: list[Cells] = []  # the boards of the game under way
        self.seats: list[list[Seat]] = []
        self.seat_of: dict[str, Seat] = {}
        self.began: Record | None = None

    def read(self, record: Record, event: Event) -> None:
        match event:
            case m.Proposed():
                self._propose(event, record)
            case m.ClueSeen():
                self.seats[event.board][event.seat].row["clue_seen"] = True
            case m.Enrolled():
                self.people, self.menus = list(event.people), event.menus
            case m.Dealt():
                self.games, self.seats, self.began = [], [], None
                for board in event.boards:
                    self._deal(event, board)
            case m.Reached(phase="play"):
                self.began = record
                for game in self.games:
                    game["started_utc"] = record.time
            case m.Scored():
                self._score(event)
            case Left():
                self.people[self.people.index(event.person)] = None
                if seat := self.seat_of.get(event.person):
                    seat.row["left_seconds"] = record.clock - (self.began or record).clock

    def _deal(self, dealt: m.Dealt, board: m.BoardDeal) -> None:
        key: Cells = {"group": self.started.game, "game": dealt.game, "board": len(self.games) + 1}
        key["network"] = dealt.network
        neighbors = neighbor_lists(len(board["seats"]), board["edges"])
        true_hands = [
            [n for n, color in enumerate(seat["clue"]) if color == board["code"][n]]
            for seat in board["seats"]
        ]
        reach = self.settings.max_clue_distance
        game = {
            "colors": dealt.colors,
            "code": board["code"],
            "conflicting_code": board["conflicting_code"],
            "seats": len(neighbors),
            "duration": self.settings.game_seconds,
            "treatment": json.dumps(self.started.treatment),
            "clue_gaps": count_gaps(neighbors, true_hands, len(board["code"]), reach),
            "completed": False,
        }
        self.games.append(key | game)
        self.rows.games.append(self.games[-1])
        self.rows.edges += [key | {"seat_a": a + 1, "seat_b": b + 1} for a, b in board["edges"]]
        self.seats.append([])
        for number, given in enumerate(board["seats"]):
            row: Cells = key | {
                "seat": number + 1,
                "clue": given["clue"],
                "conflicting": given["conflicting"],
            }
            row |= self._occupant(given["player"], dealt.colors)
            self.rows.clues.append(row)
            self.seats[-1].append(
                seat := Seat(row, given["player"], board["code"], neighbors[number])
            )
            if row["participant"]:
                self.seat_of[row["participant"]] = seat

    def _occupant(self, player: int | None, colors: str) -> Cells:
        if player is None or not (person := self.people[player]):
            return {"role": "automaton" if player is None else "bot", "participant": None}
        menu = "".join(color for color in self.menus[player] if color in colors)
        return {"role": "human", "participant": person, "menu": menu, "clue_seen": False}

    def _propose(self, proposed: m.Proposed, record: Record) -> None:
        assert self.began
        board = self.seats[proposed.board]
        seat = board[proposed.seat]
        shown = zip(seat.neighbors, proposed.showing, strict=False)  # none for a first guess
        proposal = {
            "proposal": len(seat.codes),
            "seconds": record.clock - self.began.clock,
            "code": proposed.code,
            "neighbor_seats": " ".join(str(other + 1) for other in seat.neighbors),
            "neighbor_codes": " ".join(board[other].codes[number] for other, number in shown),
            "response_ms": proposed.response_ms,
            "submitted_utc": record.time,
        }
        self.rows.proposals.append(seat.row | proposal)
        if person := seat.row["participant"]:
            server_ms = round(record.seconds_since(seat.last or self.began) * 1000)
            self.rows.quality[person].note(proposed.response_ms, server_ms)
        seat.codes.append(proposed.code)
        seat.last = record
        seat.row |= {"final_code": proposed.code, "right": count_right(proposed.code, seat.secret)}

    def _score(self, scored: m.Scored) -> None:
        self.seat_of = {}
        for game, board in zip(self.games, self.seats, strict=True):
            game["completed"] = True
            for seat in board:
                seat.row["points"] = None if seat.player is None else scored.points[seat.player]


def read(game: GroupLog, settings: ColorGuessSettings, everyone: Qualities) -> Tables:
    group = Group(settings, game.started, rows := Rows(everyone))
    for record, event in game.events:
        group.read(record, event)
    flags = flags_of(game.started.people, everyone)
    yield PROPOSALS, (row | {"flags": flags.get(row["participant"])} for row in rows.proposals)
    yield from ((CLUES, rows.clues), (GAMES, rows.games), (NETWORKS, rows.edges))


BOARD = (
    GROUP,
    Column("game", "integer", "The game's number within the group, from 1."),
    Column("board", "integer", "1 in a shared game. Against automata, each player has their own."),
)
NETWORK = Column("network", "word", "lattice, random or automata.")
OCCUPANT = (SEAT, Column("role", "word", "human, bot or automaton."), PARTICIPANT)

GAMES = Table(
    "color_guess_games",
    "a board",
    (
        *BOARD,
        NETWORK,
        Column("colors", "word", "The initials of the colours in use, such as RBY."),
        Column("code", "word", "The secret code, a letter for each position."),
        Column("conflicting_code", "word", "The source of misleading clues, if there were any."),
        Column("seats", "integer", "Fewer than the setting after dropouts or a smaller start."),
        Column("duration", "number", "Seconds allowed for play."),
        Column("started_utc", "time", "When the clue disappeared."),
        Column("completed", "yes_no", "It ran for its whole duration, and was scored."),
        Column(
            "clue_gaps",
            "integer",
            "Pairs of seat and position with no true clue within max_clue_distance. With that "
            "off, positions with no true clue at all.",
        ),
        Column("treatment", "text", "The group's order and treatment, in JSON."),
    ),
)

CLUES = Table(
    "color_guess_clues",
    "a seat on a board",
    (
        *BOARD,
        *OCCUPANT,
        Column("clue", "word", "The positions shown, with a dot for each of the others."),
        Column("conflicting", "yes_no", "The clue came from the conflicting code."),
        Column("final_code", "word", "The last code submitted. Empty if there was none."),
        Column("right", "integer", "Its positions that match the secret code."),
        Column(
            "points",
            "integer",
            "Scored at this game's end. 0 for someone who had left, though their code is paid.",
        ),
        Column("left_seconds", "number", "When they dropped out, if during this game."),
        Column("clue_seen", "yes_no", "A person's browser showed the clue in a visible tab."),
        Column("menu", "word", "The order in which a person was offered the colours."),
    ),
)

PROPOSALS = Table(
    "color_guess_proposals",
    "a submitted code",
    (
        *BOARD,
        NETWORK,
        *OCCUPANT,
        Column("proposal", "integer", "This seat's own count, from 1."),
        Column("seconds", "number", "Since the clue disappeared. Outages do not count."),
        Column("code", "word", "The code submitted."),
        Column("neighbor_seats", "word", "Space-separated, from the top of the screen down."),
        Column(
            "neighbor_codes",
            "word",
            "Their codes as this player's screen showed them, with a dot for a neighbour who had "
            "none. Empty for a first guess, which is made blind.",
        ),
        Column(
            "response_ms",
            "integer",
            "Since the player's last proposal, or since the board appeared, by the browser.",
        ),
        Column("submitted_utc", "time", "When the server took it."),
        FLAGS,
    ),
)
