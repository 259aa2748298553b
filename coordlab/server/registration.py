"""Holds a new session to its study's preregistration."""

from typing import Any

from coordlab.engine.settings import StudySettings
from coordlab.server.materials import Materials
from models.errors import InputError
from models.predictions.frozen import departures


def hold_to_plan(
    planned: StudySettings, settings: StudySettings, materials: Materials, for_real: bool
) -> dict[str, Any]:
    """What the session records of its preregistration. An unmarked departure is refused."""
    if planned.preregistration not in ("", settings.preregistration):
        raise InputError(
            "setting preregistration: a session cannot drop or change its study's file"
        )
    if not (frozen := materials.plan):
        return {}
    found = departures(frozen, settings, materials.rules)
    if found and for_real and not (settings.pilot or settings.deviation or settings.demo):
        raise InputError(
            f"this session departs from {settings.preregistration}: {'; '.join(found)}. To run it "
            "anyway, mark it as a pilot, or give the reason as its deviation."
        )
    return {"preregistration": frozen["hash"], "departures": found}
