"""Consent, which begins every study."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession

from intake.pages import Consent
from study.exports import admin
from study.exports.participants import PARTICIPANTS
from study.exports.sessions import SESSIONS
from study.install import install

install()


class C(BaseConstants):
    NAME_IN_URL = "welcome"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


custom_export_participants = admin.CustomExport(PARTICIPANTS)
custom_export_sessions = admin.CustomExport(SESSIONS)
custom_export_codebook = admin.custom_export_codebook

page_sequence = [Consent]
