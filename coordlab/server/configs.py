"""Studies as oTree session configs, and the way from oTree's form back to validated settings."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from coordlab.engine.settings import StudySettings
from coordlab.server.materials import gather, keep
from coordlab.server.registration import hold_to_plan
from coordlab.server.runtime import REHEARSING, store
from coordlab.studies import amend, load_studies
from models.errors import InputError

RESOLVED = "coordlab_settings"
REGISTERED = "coordlab_registration"
MATERIALS = "coordlab_materials"
PREVIEW_OF = "coordlab_preview_of"
MAX_PLACES = 10_000

NOT_IN_FORM = {
    "title",
    "consent_text",
    "debrief_text",
    "contact",
    "demo",
    "preregistration",
}
FITS_FORM = re.compile(r"[\w .,-]*")  # oTree's boxes would mangle any other text

studies = cache(load_studies)


def session_configs() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "display_name": name,
            "app_sequence": ["intake", settings.game, "debrief"],
            "num_demo_participants": settings.full_group(),
            **_simple(settings),
        }
        for name, settings in studies().items()
    ]


def session_fields(
    check: Callable[[StudySettings], None],
    name: str,
    changes: Mapping[str, Any],
    places: object,
    is_demo: bool,
) -> dict[str, Any]:
    """What a new session's config must hold, or an InputError naming the bad setting."""
    settings = amend(studies()[name], changes)
    check(settings)
    needed = settings.people_needed()
    if type(places) is not int or not needed <= places <= MAX_PLACES:
        hint = "; for a smaller group, change the setting players" if needed > 1 else ""
        raise InputError(
            f"the number of participants must be from {needed} to {MAX_PLACES:,} "
            f"with these settings, not {places!r}{hint}"
        )
    materials, for_real = gather(settings), not (is_demo or REHEARSING)
    return {
        **_simple(settings),
        RESOLVED: settings.model_dump(mode="json"),
        REGISTERED: hold_to_plan(studies()[name], settings, materials, for_real),
        MATERIALS: keep(store, materials),
    }


def are_alike(one: Any, other: Any) -> bool:
    """Would a participant get the same in either of oTree's sessions?"""
    parts = ("name", RESOLVED, REGISTERED, MATERIALS, PREVIEW_OF)
    return all(one.config.get(part) == other.config.get(part) for part in parts)


def is_preview(otree_session: Any) -> bool:
    return PREVIEW_OF in otree_session.config


def setting(otree_session: Any, name: str) -> Any:
    """One of the settings that every study has. An older session gets a newer one's default."""
    return otree_session.config[RESOLVED].get(name, StudySettings.model_fields[name].default)


def _simple(settings: StudySettings) -> dict[str, Any]:
    return {
        name: float(value) if isinstance(value, Decimal) else value
        for name, value in settings
        if name not in NOT_IN_FORM.union(settings.pictures)
        and isinstance(value, bool | int | float | str | Decimal)
        and FITS_FORM.fullmatch(str(value))
    }
