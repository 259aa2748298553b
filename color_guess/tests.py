from color_guess.pages import Instructions, Play
from study.bots import GameBot


class PlayerBot(GameBot):
    instructions, play = Instructions, Play
