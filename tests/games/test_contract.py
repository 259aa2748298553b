"""The games that ship keep the contract that any other inherits."""

from coordlab.testing import GameContract


class TestMindReading(GameContract):
    study = "mind_reading"


class TestNameGame(GameContract):
    study, changes = "name_game", {"players": 6, "bots": 1, "rounds": 5}


class TestColorGuess(GameContract):
    study, changes = "color_guess", {"players": 6, "games": ["automata", "random"]}
