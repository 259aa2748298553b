"""A group pools its clues to a secret row of colours, by watching its neighbours' guesses."""

from coordlab.engine import NETWORKS, Game

from . import tables
from .charts import AccuracyCharts
from .machine import ColorGuess
from .messages import Propose, Proposed, SeeClue
from .player import Guesser
from .questions import QUESTIONS
from .settings import ColorGuessSettings

TITLE = "The colour code"
DEMO = {
    "title": TITLE,
    "demo": True,
    "players": 12,
    "bots": 11,
    "games": ["random"],
    "order": "listed",
    "briefing_seconds": 8,
    "game_seconds": 90,
    "bot_seconds": 8,
    "reveal_code": True,
}

GAME = Game(
    settings=ColorGuessSettings,
    presets={
        "color_guess": {"title": TITLE, "participation_fee": "5.00"},
        "color_guess_demo": DEMO,
    },
    disguise="codes",
    questions=QUESTIONS,
    machine=ColorGuess,
    commands=(Propose, SeeClue),
    moves=(Proposed,),
    player=Guesser,
    default_model="bayes",
    tables=(tables.PROPOSALS, tables.CLUES, tables.GAMES, NETWORKS),
    rows=tables.read,
    charts=AccuracyCharts,
    analysis="models.analysis.color_guess",
    protocol=".protocol:ColorGuessProtocol",
    simulation=".simulation",
)
