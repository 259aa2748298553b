from models.games.design import Design
from models.games.mind_reading.cells import Cells
from models.games.mind_reading.machine import MindReading
from models.games.mind_reading.messages import Answered, Attend, Guess, Guessed, Next
from models.games.mind_reading.player import Receiver
from models.games.mind_reading.settings import MindReadingSettings

MIND_READING = Design(
    settings=MindReadingSettings,
    door=Cells,
    game=MindReading,
    commands=(Guess, Next, Attend),
    move=Guess,
    move_events=(Guessed, Answered),
    player=Receiver,
    default_model="tp",
)
