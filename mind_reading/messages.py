"""The mind-reading game's commands and events."""

from typing import Literal

from coordlab.engine import Command, Event, Milliseconds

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


class Matched(Event, kind="matched"):
    begin_at: float
    asked_shape: Shape


class Asked(Event, kind="asked"):
    question: Question
    round: int


class Guessed(Event, kind="guessed"):
    round: int
    color: Color
    response_ms: int | None
    reveal_at: float


class Revealed(Event, kind="revealed"):
    round: int
    signal: Color
    earned: int


class Attended(Event, kind="attended"):
    shape: Shape
    passed: bool


class Answered(Event, kind="answered"):
    round: int
    color: Color
    response_ms: int | None
    earned: int
