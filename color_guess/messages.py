"""The colour game's commands and events. Games count from 1; players, boards and seats from 0."""

from typing import Literal, TypedDict

from pydantic import Field

from coordlab.engine import Command, Event, Milliseconds
from models.networks import Edges

from .settings import LONGEST_CODE, MOST_NEIGHBORS, Network

Phase = Literal["briefing", "clue", "play", "score", "ranking"]


class SeeClue(Command):
    """The clue is on screen, so it need never be sent again."""

    type: Literal["seen"] = "seen"
    game: int


class Propose(Command):
    """`showing` has the number of each neighbour's code on screen, or 0. It is empty at first."""

    type: Literal["propose"] = "propose"
    game: int
    number: int
    code: str = Field(max_length=LONGEST_CODE)
    showing: list[int] = Field(max_length=MOST_NEIGHBORS)
    response_ms: Milliseconds | None = None


class SeatDeal(TypedDict):
    player: int | None  # None for an automaton
    clue: str
    conflicting: bool
    first_delay: float | None  # for bots and automata


class BoardDeal(TypedDict):
    code: str
    conflicting_code: str | None
    edges: Edges
    seats: list[SeatDeal]


class Enrolled(Event, kind="enrolled"):
    people: list[str | None]  # None for a bot
    menus: list[str]  # each player's own order of the colours


class Reached(Event, kind="reached"):
    phase: Phase
    until: float


class Dealt(Event, kind="dealt"):
    game: int
    network: Network
    colors: str
    boards: list[BoardDeal]


class ClueSeen(Event, kind="clue_seen"):
    board: int
    seat: int


class Proposed(Event, kind="proposed"):
    board: int
    seat: int
    code: str
    showing: list[int]
    response_ms: int | None = None
    next_at: float | None = None  # for bots and automata


class Scored(Event, kind="scored"):
    points: list[int]  # by player
