"""Every table that an export can hold."""

from study.exports.mind_reading import GUESSES
from study.exports.participants import PARTICIPANTS
from study.exports.sessions import SESSIONS

TABLES = (SESSIONS, PARTICIPANTS, GUESSES)
