"""Every table that an export can hold."""

from study.exports.color_guess import CLUES, GAMES, PROPOSALS
from study.exports.mind_reading import GUESSES
from study.exports.name_game import GROUPS, MOVES
from study.exports.networks import NETWORKS
from study.exports.participants import PARTICIPANTS
from study.exports.sessions import SESSIONS

TABLES = (SESSIONS, PARTICIPANTS, GUESSES, MOVES, GROUPS, PROPOSALS, CLUES, GAMES, NETWORKS)
