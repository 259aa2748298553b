"""The colour game's pages and wording. Its rules are in models/games/color_guess."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession

from color_guess.pages import Instructions, Play
from study.exports import admin
from study.exports.color_guess import CLUES, GAMES, PROPOSALS
from study.exports.networks import NETWORKS


class C(BaseConstants):
    NAME_IN_URL = "codes"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


custom_export_proposals = admin.CustomExport(PROPOSALS)
custom_export_clues = admin.CustomExport(CLUES)
custom_export_games = admin.CustomExport(GAMES)
custom_export_networks = admin.CustomExport(NETWORKS)

page_sequence = [Instructions, Play]
