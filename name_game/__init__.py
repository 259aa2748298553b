"""The name game's pages and wording. Its rules are in models/games/name_game."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession

from name_game.pages import Instructions, Play
from study.exports import admin
from study.exports.name_game import GROUPS, MOVES
from study.exports.networks import NETWORKS


class C(BaseConstants):
    NAME_IN_URL = "names"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


custom_export_moves = admin.CustomExport(MOVES)
custom_export_groups = admin.CustomExport(GROUPS)
custom_export_networks = admin.CustomExport(NETWORKS)

page_sequence = [Instructions, Play]
