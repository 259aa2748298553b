"""A scripted participant in the colour game. Its pace follows the game's length."""

from random import Random

from coordlab.engine import Command, Think, View
from models.colors.clues import UNKNOWN
from models.colors.pace import first_delay, next_gap
from models.colors.rules import first_code, next_code

from .messages import Propose, SeeClue
from .settings import PROPOSALS_A_GAME, ColorGuessSettings


class Guesser:
    def __init__(self, settings: ColorGuessSettings, model: str, rng: Random) -> None:
        self.rule, self.rng = settings.rule(model), rng
        self.mean_gap = settings.game_seconds / PROPOSALS_A_GAME
        self.clues: dict[int, str] = {}
        self.done_with = 0  # the game in which it has made its last proposal

    def notice(self, view: View, think: Think) -> float | None:
        if "clue" in view:
            self.clues[view["round"]] = view["clue"]
            return 0.0
        if view["phase"] != "play" or view["round"] == self.done_with:
            return None
        left: float = view["seconds_left"]
        if not view["sent"]:
            return min(first_delay(self.mean_gap, self.rng), left / 2)
        if (gap := next_gap(self.mean_gap, self.rng)) < left:
            return gap
        self.done_with = view["round"]  # waiting it out could mean missing the next clue
        return None

    def act(self, view: View) -> Command | None:
        if "clue" in view:
            self.clues[view["round"]] = view["clue"]
            return SeeClue(game=view["round"])
        if view["phase"] != "play":
            return None
        clue = self.clues.get(view["round"], UNKNOWN * view["length"])
        team = [other for other in view["team"] if other]
        if view["code"]:
            shown = [other["code"] for other in team if other["code"]]
            code = next_code(self.rule, clue, view["code"], shown, view["menu"], self.rng)
        else:
            code = first_code(clue, view["menu"], self.rng)
        showing = [other["number"] for other in team]
        return Propose(game=view["round"], number=view["sent"] + 1, code=code, showing=showing)
