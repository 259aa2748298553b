"""Every game, by the name that its oTree app and its log share."""

from models.games.color_guess.design import COLOR_GUESS
from models.games.design import Design
from models.games.mind_reading.design import MIND_READING
from models.games.name_game.design import NAME_GAME

DESIGNS: dict[str, Design] = {
    design.settings.game: design for design in (MIND_READING, NAME_GAME, COLOR_GUESS)
}
