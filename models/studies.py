"""Studies by name: the presets and a researcher's `studies.toml`.

Every way of giving settings ends in `validate`, so a mistake gets the same message everywhere.
"""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from models.errors import InputError, did_you_mean
from models.games.settings import StudySettings
from models.presets import PRESETS
from models.text_files import read_text, studies_file
from models.validation import plain_names

MAX_FILE_BYTES = 5_000_000


def load_studies(path: Path | None = None) -> dict[str, StudySettings]:
    """The presets, then the file's studies. Each of those may start from any before it."""
    studies = {name: validate(kind, values) for name, (kind, values) in PRESETS.items()}
    path = path or studies_file()
    for name, table in _read(path).items():
        try:
            studies[name] = _derive(name, table, studies, path.parent)
        except InputError as error:
            raise InputError(f"{path.name}, [{name}]: {error}") from None
    return studies


def resolve(name: str, changes: Mapping[str, Any] | None = None) -> StudySettings:
    """A study's settings, with any changes."""
    studies = load_studies()
    if name not in studies:
        raise InputError(f"unknown study {name!r}; {did_you_mean(name, studies)}")
    return amend(studies[name], changes or {})


def amend(
    settings: StudySettings, changes: Mapping[str, Any], folder: Path | None = None
) -> StudySettings:
    """Files that the changes name are found from `folder`, or else from the studies file's."""
    changes = settings.read_files(changes, folder or studies_file().parent)
    return validate(type(settings), settings.changed(changes))


def validate(kind: type[StudySettings], values: Mapping[str, Any]) -> StudySettings:
    settings = kind.checked(values)
    settings.check_runnable()
    return settings


def parse_change(text: str) -> tuple[str, Any]:
    """Read `key=value` from the command line. Lists and tables are written as in TOML."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"--set takes key=value, not {text!r}")
    if not value.startswith(("[", "{")):
        return key, value
    return key, _parse_toml(f"value = {value}", f"setting {key}")["value"]


def _derive(
    name: str, table: Any, studies: Mapping[str, StudySettings], folder: Path
) -> StudySettings:
    if not isinstance(table, dict):
        raise InputError("a setting must stand under a study's [heading]")
    if name in studies:
        raise InputError("a preset has that name; choose another")
    if not re.fullmatch(r"[A-Za-z0-9_]{1,60}", name):
        raise InputError("a study's name holds only letters, digits and underscores")
    changes = plain_names(table)
    if "preset" not in changes:
        raise InputError('say which study to start from, such as preset = "mind_reading"')
    preset = str(changes.pop("preset")).strip()
    base = studies.get(preset) or studies.get(preset.lower())
    if base is None:
        raise InputError(f"unknown preset {preset!r}; {did_you_mean(preset, studies)}")
    return amend(base, changes, folder)


def _read(path: Path) -> dict[str, Any]:
    return _parse_toml(read_text(path, MAX_FILE_BYTES), path.name) if path.exists() else {}


def _parse_toml(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source}: {error}") from None
    except RecursionError:
        raise InputError(f"{source}: nested too deeply") from None
