"""Each game's protocol. They are imported late, since only two of them need numba."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from models.analysis.registration.plan import Plan
from models.analysis.registration.protocol import Protocol
from models.errors import InputError
from models.games.catalog import DESIGNS
from models.games.settings import StudySettings
from models.learners.own_rules import own_sources
from models.predictions.frozen import Frozen, edited_rules

PROTOCOLS = {
    "mind_reading": "MindReadingProtocol",
    "name_game": "NameGameProtocol",
    "color_guess": "ColorGuessProtocol",
}
PARTS = ("study", "created_utc", "code_version", "plan", "sample", "predictions", "power", "bands")


def protocol_for(settings: StudySettings, plan: Mapping[str, Any]) -> Protocol:
    """Whatever the plan gives as None takes its default."""
    module = import_module(f"{__package__}.{settings.game}")
    given = {name: value for name, value in plan.items() if value is not None}
    protocol: Protocol = getattr(module, PROTOCOLS[settings.game])(settings, Plan.checked(given))
    return protocol


def protocol_of(frozen: Frozen) -> Protocol:
    if frozen["game"] not in DESIGNS or not set(PARTS) <= frozen.keys():
        raise InputError("that file is not a whole preregistration made by coordlab preregister")
    _check_rules(frozen)
    return protocol_for(
        DESIGNS[frozen["game"]].settings.checked(frozen["settings"]), frozen["plan"]
    )


def _check_rules(frozen: Frozen) -> None:
    """The plan may be somebody else's, so its rules are only compared with ours, and never run."""
    ours = own_sources(frozen.get("rules", {}))
    if edited := edited_rules(frozen, ours):
        raise InputError(f'{edited[0]}; put back the source that the plan holds under "rules"')
    for name in sorted(frozen.get("rules", {}).keys() - ours):
        raise InputError(
            f'the plan has a rule of its own, whose source it holds under "rules"; read that, and '
            f"if you trust it, save it as rules/{name}.py"
        )
