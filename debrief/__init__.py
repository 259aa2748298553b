"""The survey, the debrief and the completion code, which end every study."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession

from debrief.pages import About, Finish, Survey


class C(BaseConstants):
    NAME_IN_URL = "closing"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


page_sequence = [Survey, About, Finish]
