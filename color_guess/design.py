from models.games.color_guess.machine import ColorGuess
from models.games.color_guess.messages import Propose, Proposed, SeeClue
from models.games.color_guess.player import Guesser
from models.games.color_guess.settings import ColorGuessSettings
from models.games.design import Design
from models.games.lobby.guest import ViaLobby
from models.games.lobby.machine import Lobby
from models.games.lobby.messages import Ready

COLOR_GUESS = Design(
    settings=ColorGuessSettings,
    door=Lobby,
    game=ColorGuess,
    commands=(Ready, SeeClue, Propose),
    move=Propose,
    move_events=(Proposed,),
    player=lambda settings, model, rng: ViaLobby(Guesser(settings, model, rng)),
    default_model="bayes",
)
