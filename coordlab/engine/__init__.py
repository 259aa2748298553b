"""Pure machines, with no input or output. All that a game needs is imported from here."""

from coordlab.engine.charts import Chart, Charts, share
from coordlab.engine.events import Connected, Disconnected, Ended, Left, Outcome, Started
from coordlab.engine.game import Game, Question
from coordlab.engine.lobby.machine import Lobby
from coordlab.engine.lobby.settings import MAX_PLAYERS, GroupSettings
from coordlab.engine.machine import (
    Command,
    Event,
    Events,
    Machine,
    Milliseconds,
    Refusal,
    Think,
    View,
    seconds_left,
)
from coordlab.engine.money import to_cents
from coordlab.engine.quality import ATTENTION, FLAGS, Qualities, ResponseQuality, flags_of
from coordlab.engine.records import GroupLog, Record
from coordlab.engine.settings import Code, Limit, Money, Seconds, StudySettings
from coordlab.engine.tables import GROUP, NETWORKS, PARTICIPANT, SEAT, Column, Row, Table, Tables
from coordlab.engine.timers import Timers
