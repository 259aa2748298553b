"""A scripted receiver, drawn from the population that the exact predictions describe."""

from random import Random
from typing import get_args

from coordlab.engine import Command, Think, View
from models.learners import Learner, draw_memory

from .messages import Attend, Color, Guess, Next
from .settings import MindReadingSettings


class Receiver:
    def __init__(self, settings: MindReadingSettings, model: str, rng: Random) -> None:
        self.learner = Learner(model, memory=draw_memory(rng), seed=rng.getrandbits(48))
        self.rng = rng
        self.heard_round = 0

    def notice(self, view: View, think: Think) -> float | None:
        if view["phase"] == "result" and view["round"] > self.heard_round:
            self.heard_round = view["round"]
            self.learner.hear(view["guess"], view["signal"])
        if view["phase"] in ("result", "attention"):
            return think() / 4
        return think() if view["phase"] in ("guess", "final") else None

    def act(self, view: View) -> Command | None:
        match view["phase"]:
            case "guess" | "final":
                color = self.learner.choose(self.rng, lambda rng: rng.choice(get_args(Color)))
                return Guess(round=view["round"], color=color)
            case "result":
                return Next(round=view["round"])
            case "attention":
                return Attend(shape=view["asked"])
        return None
