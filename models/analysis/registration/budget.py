"""From the participants that a test needs to the recruits, and their cost."""

import math
from typing import Any

from pydantic import Field

from models.analysis.registration.groups import GroupProtocol
from models.analysis.registration.protocol import Protocol
from models.validation import Strict

USUAL_SURPLUS = 0.15


class Allowances(Strict):
    attrition: float = Field(0.1, ge=0, le=0.95)  # the share of recruits who leave or are excluded
    surplus: float | None = Field(None, ge=0, le=10)  # extra in the lobby, so that groups fill
    platform_fee: float = Field(0, ge=0, le=10)  # as a share of all pay


def budget(protocol: Protocol, participants: int, allow: Allowances) -> list[dict[str, Any]]:
    """A row for each kind of recruit. Those lost earn half of what a whole game pays."""
    settings = protocol.settings
    grouped = isinstance(protocol, GroupProtocol)
    usual = USUAL_SURPLUS if grouped else 0
    surplus = _whole(participants * (usual if allow.surplus is None else allow.surplus))
    present = participants + surplus
    lost = _whole(present / (1 - allow.attrition)) - present
    fee, game = float(settings.participation_fee), protocol.game_pay(protocol.people)
    longest_wait = float(settings.waiting_pay) * settings.lobby_seconds / 60 if grouped else 0
    dropout_fee = fee if settings.fee_for_dropouts else 0
    kinds = {
        "participants": (participants, fee + game + longest_wait / 2),
        "surplus": (surplus, fee + longest_wait),
        "attrition": (lost, dropout_fee + game / 2),
    }
    return [
        {"kind": kind, "people": people, "pay_each": round(pay, 2)}
        | {"cost": round(people * round(pay, 2) * (1 + allow.platform_fee), 2)}
        for kind, (people, pay) in kinds.items()
    ]


def _whole(people: float) -> int:
    return math.ceil(round(people, 6))
