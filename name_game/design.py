from models.games.design import Design
from models.games.lobby.guest import ViaLobby
from models.games.lobby.machine import Lobby
from models.games.lobby.messages import Ready
from models.games.name_game.machine import NameGame
from models.games.name_game.messages import Named, SayName
from models.games.name_game.player import Namer
from models.games.name_game.settings import NameGameSettings

NAME_GAME = Design(
    settings=NameGameSettings,
    door=Lobby,
    game=NameGame,
    commands=(Ready, SayName),
    move=SayName,
    move_events=(Named,),
    player=lambda settings, model, rng: ViaLobby(Namer(settings, model, rng)),
    default_model="tp",
)
