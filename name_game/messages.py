"""The name game's commands and events. Seats count from 0."""

from dataclasses import field
from typing import Literal

from pydantic import Field

from coordlab.engine import Command, Event, Milliseconds
from models.networks import Edges

Role = Literal["human", "bot", "confederate"]


class SayName(Command):
    type: Literal["name"] = "name"
    round: int
    name: str = Field(max_length=1000)
    response_ms: Milliseconds | None = None
    pasted: bool = False


class Seated(Event, kind="seated"):
    roles: list[Role | None]  # None for a seat that stays empty
    people: list[str | None]
    edges: Edges | None  # None joins every pair
    first_names: list[str | None]  # what each bot starts with in memory
    name_orders: list[list[str]]
    dice: list[int] = field(default_factory=list)  # each seat's, for a rule that hears by chance


class Freed(Event, kind="freed"):
    """Their pause is over, and they can be paired."""

    seats: list[int]


class Waited(Event, kind="waited"):
    """Long enough to take the last partner again."""

    seat: int


class Paired(Event, kind="paired"):
    seats: list[int]
    answer_at: list[float | None]  # for bots


class Named(Event, kind="named"):
    seat: int
    name: str
    typed: str | None = None
    response_ms: int | None = None
    pasted: bool = False
    committed: bool = False


class Resolved(Event, kind="resolved"):
    seats: list[int]
    earned: list[int]


class Replaced(Event, kind="replaced"):
    seat: int
    answer_at: float | None  # if an answer is owed


class Triggered(Event, kind="triggered"):
    reason: Literal["consensus", "round"]
    mean_round: float
    incumbent: str | None
    challenger: str


class Closed(Event, kind="closed"):
    """No more pairs are formed. Those under way are played out."""

    reason: Literal["rounds", "max_rounds", "time_limit", "nobody_left"]
