"""A scripted participant in the name game."""

from random import Random

from coordlab.engine import Command, Think, View
from models.errors import InputError

from .messages import SayName
from .settings import NameGameSettings


class Namer:
    def __init__(self, settings: NameGameSettings, model: str, rng: Random) -> None:
        self.learner, self.rng = settings.new_learner(model, rng.getrandbits(48)), rng
        if self.learner.rule.tipping_only:
            raise InputError(f"model {model} needs an established convention")
        self.learner.hear(None, settings.think_of(rng, self.learner.rule.stock))
        self.settings, self.heard_round = settings, 0

    def notice(self, view: View, think: Think) -> float | None:
        return think() if view["phase"] == "naming" else None

    def act(self, view: View) -> Command | None:
        if view["phase"] != "naming":
            return None
        for number, said, heard, _ in view["history"]:
            if number > self.heard_round:
                self.heard_round = number
                self.learner.hear(said, heard)
        name = self.settings.next_name(self.learner, self.rng)
        return SayName(round=view["round"], name=name.capitalize())
