"""The mind-reading game's pages and wording. Its rules are in models/games/mind_reading."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession

from mind_reading.pages import Instructions, Play
from study.exports import admin
from study.exports.mind_reading import GUESSES


class C(BaseConstants):
    NAME_IN_URL = "signals"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


custom_export_guesses = admin.CustomExport(GUESSES)

page_sequence = [Instructions, Play]
