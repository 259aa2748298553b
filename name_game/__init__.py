"""Neighbours in a network name a face, in pairs, until a convention forms."""

from typing import Any

from coordlab.engine import NETWORKS, Game

from . import tables
from .charts import NameCharts
from .machine import NameGame
from .messages import Named, SayName
from .player import Namer
from .questions import QUESTIONS
from .settings import NameGameSettings

USUAL: dict[str, Any] = {"title": "The name game"}
QUICK_BOTS = {"bots": 23, "bot_names": 5, "bot_seconds": 1.5, "bots_keep_pace": False}

GAME = Game(
    settings=NameGameSettings,
    presets={
        "name_game": USUAL,
        "name_game_lattice": USUAL | {"network": "lattice"},
        "name_game_random": USUAL | {"network": "random"},
        "name_game_tipping": USUAL | {"confederates": 6, "rounds": 70, "participation_fee": "1.50"},
        "name_game_demo": USUAL
        | QUICK_BOTS
        | {"demo": True, "rounds": 32, "feedback_seconds": 1.5},
    },
    disguise="names",
    questions=QUESTIONS,
    machine=NameGame,
    commands=(SayName,),
    moves=(Named,),
    player=Namer,
    default_model="tp",
    tables=(tables.MOVES, tables.GROUPS, NETWORKS),
    rows=tables.read,
    charts=NameCharts,
    analysis="models.analysis.name_game",
    protocol=".protocol:NameGameProtocol",
    simulation=".simulation",
)
