from mind_reading.pages import Instructions, Play
from study.bots import GameBot


class PlayerBot(GameBot):
    instructions, play = Instructions, Play
