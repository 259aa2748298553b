"""The mind-reading game's commands and events."""

from dataclasses import dataclass
from typing import Literal

from models.games.machine import Command, Event, Milliseconds

Color = Literal["red", "blue"]
Shape = Literal["circle", "square", "triangle", "star", "diamond"]
Question = Literal["guess", "attention", "final"]


class Guess(Command):
    """A round's guess, or the final answer, which counts as the round after the last."""

    type: Literal["guess"] = "guess"
    round: int
    color: Color
    response_ms: Milliseconds | None = None


class Next(Command):
    type: Literal["next"] = "next"
    round: int


class Attend(Command):
    type: Literal["attend"] = "attend"
    shape: Shape


@dataclass(frozen=True)
class Matched(Event, kind="mind_reading.matched"):
    begin_at: float
    asked_shape: Shape


@dataclass(frozen=True)
class Asked(Event, kind="mind_reading.asked"):
    question: Question
    round: int


@dataclass(frozen=True)
class Guessed(Event, kind="mind_reading.guessed"):
    round: int
    color: Color
    response_ms: int | None
    reveal_at: float


@dataclass(frozen=True)
class Revealed(Event, kind="mind_reading.revealed"):
    round: int
    signal: Color
    earned: int


@dataclass(frozen=True)
class Attended(Event, kind="mind_reading.attended"):
    shape: Shape
    passed: bool


@dataclass(frozen=True)
class Answered(Event, kind="mind_reading.answered"):
    round: int
    color: Color
    response_ms: int | None
    earned: int
