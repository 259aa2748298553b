"""From a study or a frozen plan to its game's protocol."""

from collections.abc import Mapping
from typing import Any

from coordlab.catalog import find_game
from coordlab.engine.settings import StudySettings
from models.analysis.registration.plan import UNNAMED, Plan
from models.analysis.registration.protocol import Protocol
from models.errors import InputError
from models.learners.own_files import file_name, own_sources
from models.predictions.frozen import Frozen, edited_rules

PARTS = ("study", "created_utc", "code_version", "plan", "sample", "predictions", "power", "bands")


def protocol_for(settings: StudySettings, plan: Mapping[str, Any]) -> Protocol:
    """Whatever the plan gives as None takes its default."""
    given = {name: value for name, value in plan.items() if value is not None}
    protocol: Protocol = find_game(settings.game).load("protocol")(settings, Plan.checked(given))
    return protocol


def protocol_of(frozen: Frozen) -> Protocol:
    if not set(PARTS) <= frozen.keys():
        raise InputError("that file is not a whole preregistration made by coordlab preregister")
    _check_rules(frozen)
    settings = find_game(frozen["game"]).settings.checked(frozen["settings"])
    return protocol_for(settings, {"outcome": UNNAMED} | frozen["plan"])


def _check_rules(frozen: Frozen) -> None:
    """The plan may be somebody else's, so its rules are only compared with ours, and never run."""
    ours = own_sources(frozen.get("rules", {}))
    if edited := edited_rules(frozen, ours):
        raise InputError(f'{edited[0]}; put back the source that the plan holds under "rules"')
    for name in sorted(frozen.get("rules", {}).keys() - ours):
        raise InputError(
            f'the plan has a rule of its own, whose source it holds under "rules"; read that, and '
            f"if you trust it, save it as {file_name(name, frozen['rules'][name])}"
        )
