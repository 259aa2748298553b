"""A repeated public-goods game on a network. The folder's name is the game's name."""

from coordlab.engine import NETWORKS, Game, Question

from .machine import Contribute, Contributed, PublicGoods
from .player import Contributor
from .results import CONTRIBUTIONS, MeanContribution, rows
from .settings import Settings

WHO_SHARES = Question(
    "pot",
    "Who gains from a token that you give?",
    ("Only you", "You and your neighbours"),
    answer=1,
    hint="It goes into your own pot and into each neighbour's.",
)

GAME = Game(
    settings=Settings,
    presets={f"{Settings.game}_demo": {"demo": True, "bots": 7, "rounds": 5}},
    questions=[WHO_SHARES],
    machine=PublicGoods,
    commands=(Contribute,),
    moves=(Contributed,),
    player=Contributor,
    tables=(CONTRIBUTIONS, NETWORKS),
    rows=rows,
    charts=MeanContribution,
)
