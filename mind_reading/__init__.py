"""A receiver guesses the colour that a scripted sender means."""

from coordlab.engine import Game
from models.sequences import PUBLISHED

from . import tables
from .cells import Cells
from .charts import TargetCharts
from .machine import MindReading
from .messages import Answered, Attend, Guess, Guessed, Next
from .player import Receiver
from .questions import QUESTIONS
from .settings import MindReadingSettings

USUAL = {"title": "The signal game"}
BRIEF = {"conditions": {"16": PUBLISHED["16"]}, "matching_seconds": 2, "sender_seconds": 0.5}

GAME = Game(
    settings=MindReadingSettings,
    presets={"mind_reading": USUAL, "mind_reading_demo": {**USUAL, **BRIEF, "demo": True}},
    disguise="signals",
    questions=QUESTIONS,
    admission=Cells,
    machine=MindReading,
    commands=(Guess, Next, Attend),
    moves=(Guessed, Answered),
    player=Receiver,
    default_model="tp",
    tables=(tables.GUESSES,),
    rows=tables.read,
    charts=TargetCharts,
    analysis="models.analysis.mind_reading",
    prediction=".prediction",
    protocol=".search:SearchingProtocol",
)
