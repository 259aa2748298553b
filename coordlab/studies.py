"""Studies by name: the presets and a researcher's `studies.toml`.

Every way of giving settings ends in `validate`, so a mistake gets the same message everywhere.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from coordlab.catalog import load_games
from coordlab.engine.settings import StudySettings
from models.errors import InputError, did_you_mean
from models.text_files import read_text, studies_file
from models.validation import plain_names

MAX_FILE_BYTES = 5_000_000
WHOLE_FILE = "\0"  # no study's name


class Studies(dict[str, StudySettings]):
    """Those that can run. Asking for any other raises what is wrong with it."""

    def __init__(self) -> None:
        self.broken: dict[str, str] = {}  # by study, or under WHOLE_FILE

    def __missing__(self, name: str) -> StudySettings:
        trouble = self.broken.get(name) or self.broken.get(WHOLE_FILE)
        raise InputError(trouble or f"unknown study {name!r}; {did_you_mean(name, self)}")


def presets() -> dict[str, tuple[type[StudySettings], Mapping[str, Any]]]:
    """Each game's own studies. The one with its name is always there."""
    return {
        name: (game.settings, changes)
        for game in load_games().values()
        for name, changes in ({game.name: game.presets.get(game.name, {}), **game.presets}).items()
    }


def load_studies(path: Path | None = None) -> Studies:
    """The presets, then the file's studies. Each of those may start from any before it."""
    studies, path = Studies(), path or studies_file()

    @contextmanager
    def breaking_only(name: str, where: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError) as error:  # an impossible path raises its own
            studies.pop(name, None)  # a preset must not run in place of a study with its name
            studies.broken[name] = f"{where}{error}"

    studies.broken |= load_games().broken
    for name, (kind, values) in presets().items():
        with breaking_only(name, f"preset {name}: "):
            studies[name] = validate(kind, values)
    with breaking_only(WHOLE_FILE, ""):
        for name, table in _read(path).items():
            with breaking_only(name, f"{path.name}, [{name}]: "):
                studies[name] = _derive(name, table, studies, path.parent)
    return studies


def resolve(name: str, changes: Mapping[str, Any] | None = None) -> StudySettings:
    """A study's settings, with any changes."""
    return amend(load_studies()[name], changes or {})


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


def _derive(name: str, table: dict[str, Any], studies: Studies, folder: Path) -> StudySettings:
    if name in presets():
        raise InputError("a preset has that name; choose another")
    if not re.fullmatch(r"[A-Za-z0-9_]{1,60}", name):
        raise InputError("a study's name holds only letters, digits and underscores")
    changes = plain_names(table)
    if "preset" not in changes:
        raise InputError(f'say which study to start from, such as preset = "{min(presets())}"')
    preset = str(changes.pop("preset")).strip()
    if {preset, preset.lower()} & studies.broken.keys():
        raise InputError(f"it starts from {preset}, which cannot run")
    base = studies.get(preset) or studies.get(preset.lower())
    if base is None:
        raise InputError(f"unknown preset {preset!r}; {did_you_mean(preset, studies)}")
    return amend(base, changes, folder)


def _read(path: Path) -> dict[str, Any]:
    tables = _parse_toml(read_text(path, MAX_FILE_BYTES), path.name) if path.exists() else {}
    for name in (name for name, table in tables.items() if not isinstance(table, dict)):
        raise InputError(f"{path.name}, {name}: a setting must stand under a study's [heading]")
    return tables


def _parse_toml(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source}: {error}") from None
    except RecursionError:
        raise InputError(f"{source}: nested too deeply") from None
