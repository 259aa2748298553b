"""Reads a preregistration file, checks its hash, and holds a study's settings against it.

The server uses this, so it computes no prediction and imports nothing heavy.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from models.errors import InputError
from models.learners.own_files import file_name
from models.text_files import read_text

FORMAT = 1
MAX_BYTES = 50_000_000
SHIPPED = Path(__file__).parent

Frozen = dict[str, Any]

# These may differ between the sessions of one preregistered study.
NOT_DESIGN = frozenset(
    {
        *("title", "demo", "contact", "consent_text", "debrief_text", "labels_are_seats"),
        *("code_finished", "code_dropped", "code_not_seated", "code_no_consent"),
        *("once_per", "networks", "manual_start", "preregistration", "pilot", "deviation"),
        "spellings",
    }
)


def design_of(settings: Any) -> dict[str, Any]:
    dumped = settings.model_dump(mode="json")
    return {name: value for name, value in dumped.items() if name not in NOT_DESIGN}


def content_hash(frozen: Mapping[str, Any]) -> str:
    """Of everything but the hash itself. Spacing, line ends and key order make no difference."""
    content = {key: value for key, value in frozen.items() if key != "hash"}
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def read_frozen(path: Path) -> Frozen:
    try:
        frozen = json.loads(read_text(path, MAX_BYTES))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path.name} is not a preregistration file: {error}") from None
    if not isinstance(frozen, dict) or not {"format", "hash", "game", "settings"} <= frozen.keys():
        raise InputError(f"{path.name} is not a file made by coordlab preregister")
    if frozen["hash"] != content_hash(frozen):
        raise InputError(f"{path.name} has been edited: its content does not match its hash")
    rules = frozen.get("rules", {})
    if not (isinstance(rules, dict) and all(isinstance(source, str) for source in rules.values())):
        raise InputError(f"{path.name} is not a file made by coordlab preregister")
    if frozen["format"] != FORMAT:
        raise InputError(f"{path.name} was written by a newer coordlab; upgrade")
    return frozen


def locate(name: str, folder: Path) -> Path:
    """A file in `folder`, or else the file that ships with the preset of that name."""
    shipped = SHIPPED / f"{name}.json"
    return shipped if name.isidentifier() and shipped.is_file() else folder / name


def departures(frozen: Frozen, settings: Any, rules: Mapping[str, str] | None = None) -> list[str]:
    """How these settings, and the sources of these rules, differ from the frozen ones, in words."""
    if frozen["game"] != settings.game:
        return [f"the game is {settings.game}, not {frozen['game']}"]
    # Validating them reads 0.50 as 0.5, and gives settings added since then their defaults.
    planned = type(settings).model_validate(frozen["settings"])
    now, then = design_of(settings), design_of(planned)
    for name, earlier in settings.earlier_defaults.items():
        if (then[name], now[name]) == (earlier, type(settings).model_fields[name].default):
            del now[name]
    return [
        f"{name} is {now[name]!s:.60}, not {then[name]!s:.60}"
        for name in now
        if getattr(settings, name) != getattr(planned, name)
    ] + edited_rules(frozen, rules or {})


def edited_rules(frozen: Frozen, rules: Mapping[str, str]) -> list[str]:
    """Line ends, and spaces at the end of a line, make no difference."""

    def lines(source: str) -> list[str]:
        return [line.rstrip() for line in source.rstrip().splitlines()]

    return [
        f"{file_name(name, source)} differs from the preregistered rule"
        for name, source in frozen.get("rules", {}).items()
        if name in rules and lines(rules[name]) != lines(source)
    ]


def shipped_for(settings: Any) -> Frozen | None:
    """The frozen file of the preset that has exactly this design, if one does."""
    files = map(read_frozen, sorted(SHIPPED.glob(f"{settings.game}*.json")))
    return next((frozen for frozen in files if not departures(frozen, settings)), None)
