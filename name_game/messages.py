"""The name game's commands and events. Seats count from 0."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from models.games.machine import Command, Event, Milliseconds
from models.networks import Edges

Role = Literal["human", "bot", "confederate"]


class SayName(Command):
    type: Literal["name"] = "name"
    round: int
    name: str = Field(max_length=1000)
    response_ms: Milliseconds | None = None
    pasted: bool = False


@dataclass(frozen=True)
class Seated(Event, kind="name_game.seated"):
    roles: list[Role | None]  # None for a seat that stays empty
    people: list[str | None]
    edges: Edges | None  # None joins every pair
    first_names: list[str | None]  # what each bot starts with in memory
    name_orders: list[list[str]]
    dice: list[int] = field(default_factory=list)  # each seat's, for a rule that hears by chance


@dataclass(frozen=True)
class Freed(Event, kind="name_game.freed"):
    """Their pause is over, and they can be paired."""

    seats: list[int]


@dataclass(frozen=True)
class Waited(Event, kind="name_game.waited"):
    """Long enough to take the last partner again."""

    seat: int


@dataclass(frozen=True)
class Paired(Event, kind="name_game.paired"):
    seats: list[int]
    answer_at: list[float | None]  # for bots


@dataclass(frozen=True)
class Named(Event, kind="name_game.named"):
    seat: int
    name: str
    typed: str | None = None
    response_ms: int | None = None
    pasted: bool = False
    committed: bool = False


@dataclass(frozen=True)
class Resolved(Event, kind="name_game.resolved"):
    seats: list[int]
    earned: list[int]


@dataclass(frozen=True)
class Replaced(Event, kind="name_game.replaced"):
    seat: int
    answer_at: float | None  # if an answer is owed


@dataclass(frozen=True)
class Triggered(Event, kind="name_game.triggered"):
    reason: Literal["consensus", "round"]
    mean_round: float
    incumbent: str | None
    challenger: str


@dataclass(frozen=True)
class Closed(Event, kind="name_game.closed"):
    """No more pairs are formed. Those under way are played out."""

    reason: Literal["rounds", "max_rounds", "time_limit", "nobody_left"]
