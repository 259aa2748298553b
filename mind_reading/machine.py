"""One person's mind-reading game.

    matching -> guess -> sending -> result -> guess ... -> final
                                           -> attention -> guess (once)

- A signal reaches the view only after that round's guess is recorded.
- The view shows no earlier signal: remembering them is the task.
- The participant moves on from each result themselves, so none is missed.
"""

from collections.abc import Iterable
from random import Random
from typing import get_args

from coordlab.engine import (
    Command,
    Ended,
    Event,
    Events,
    Left,
    Machine,
    Refusal,
    Started,
    View,
    seconds_left,
    to_cents,
)

from . import messages as m
from .settings import MindReadingSettings


class MindReading(Machine):
    def __init__(self, settings: MindReadingSettings, started: Started) -> None:
        self.settings = settings
        [self.person] = started.people
        self.signals: str = started.treatment["signals"]
        self.target: m.Color = started.treatment["target"]
        self.phase = "new"
        self.round = 0
        self.deadline = 0.0
        self.total = 0
        self.asked_shape: m.Shape | None = None
        self.guess: m.Color | None = None
        self.result: m.Revealed | None = None

    def decide(self, person: str, command: Command, now: float, rng: Random) -> Events:
        match self.phase, command:
            case "guess", m.Guess(round=self.round):
                reveal_at = now + _varied(self.settings.sender_seconds, rng)
                yield m.Guessed(self.round, command.color, command.response_ms, reveal_at)
            case "result", m.Next(round=self.round):
                check = self.round == min(self.settings.attention_after, len(self.signals))
                yield m.Asked("attention", self.round) if check else self._next_question()
            case "attention", m.Attend():
                yield m.Attended(command.shape, command.shape == self.asked_shape)
                yield self._next_question()
            case "final", m.Guess(round=self.round):
                bonus = to_cents(self.settings.final_bonus) if command.color == self.target else 0
                yield m.Answered(self.round, command.color, command.response_ms, bonus)
                yield Left(person, "finished", "", self.total)
            case _:
                raise Refusal

    def advance(self, now: float, rng: Random) -> Events:
        if self.phase == "new":
            begin_at = now + _varied(self.settings.matching_seconds, rng)
            yield m.Matched(begin_at, rng.choice(get_args(m.Shape)))
        if self.phase != "left" and now >= self.deadline:
            if self.phase == "matching":
                yield self._next_question()
            elif self.phase == "sending":
                yield self._reveal()
            else:
                yield Left(self.person, "dropped", "idle", self.total)
        if self.phase == "left":
            yield Ended()

    def apply(self, event: Event, now: float) -> Iterable[str]:
        idle_deadline = now + self.settings.idle_seconds
        match event:
            case m.Matched():
                self.phase, self.deadline = "matching", event.begin_at
                self.asked_shape = event.asked_shape
            case m.Asked():
                self.phase, self.round, self.deadline = event.question, event.round, idle_deadline
                self.guess = self.result = None
            case m.Guessed():
                self.phase, self.guess, self.deadline = "sending", event.color, event.reveal_at
            case m.Revealed():
                self.phase, self.result, self.deadline = "result", event, idle_deadline
                self.total += event.earned
            case m.Answered():
                self.total += event.earned
            case Left():
                self.phase = "left"
        return (self.person,)

    def view(self, person: str, now: float) -> View:
        if self.phase == "matching":
            return {"phase": "matching"}
        money = self.settings.money
        view: View = {
            "phase": self.phase,
            "round": self.round,
            "rounds": len(self.signals),
            "total": money(self.total),
            "guess": self.guess,
        }
        if self.phase != "sending":
            view["seconds_left"] = seconds_left(self.deadline, now)
        if self.result:
            view["signal"] = self.result.signal
            view["earned"] = money(self.result.earned) if self.result.earned else None
        if self.phase == "attention":
            view["asked"] = self.asked_shape
        return view

    def next_deadline(self) -> float:
        return self.deadline

    def earned(self, person: str, now: float) -> int:
        return self.total

    def _next_question(self) -> m.Asked:
        return m.Asked("guess" if self.round < len(self.signals) else "final", self.round + 1)

    def _reveal(self) -> m.Revealed:
        other: m.Color = "blue" if self.target == "red" else "red"
        signal = self.target if self.signals[self.round - 1] == "R" else other
        if signal == self.guess:
            return m.Revealed(self.round, signal, to_cents(self.settings.reward))
        return m.Revealed(self.round, signal, -min(to_cents(self.settings.penalty), self.total))


def _varied(mean: float, rng: Random) -> float:
    return mean * rng.uniform(0.5, 1.5)
