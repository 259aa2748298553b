"""Writes the reference pages from the descriptions in the code."""

import json
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from coordlab.catalog import load_games
from coordlab.engine.settings import StudySettings
from coordlab.server.exports.catalog import all_tables
from coordlab.server.exports.codebook import codebook

LONGEST_DEFAULT = 40


def settings_table(heading: str, kind: type[BaseModel], names: Iterable[str]) -> list[str]:
    defaults = kind().model_dump(mode="json")
    lines = [f"## {heading}", "", "| Setting | Default | Meaning |", "|---|---|---|"]
    for name in names:
        default = json.dumps(defaults[name])
        shown = f"`{default}`" if len(default) <= LONGEST_DEFAULT else "built in"
        lines.append(f"| `{name}` | {shown} | {kind.model_fields[name].description} |")
    return [*lines, ""]


def settings_reference() -> str:
    lines = ["# Settings", "", "Times are in seconds, and amounts in the study's currency.", ""]
    lines += settings_table("Every study", StudySettings, StudySettings.model_fields)
    for name, game in load_games().items():
        own = [n for n in game.settings.model_fields if n not in StudySettings.model_fields]
        lines += settings_table(name, game.settings, own)
    return "\n".join(lines)


def pages() -> dict[Path, str]:
    folder = Path(__file__).parent
    return {
        folder / "settings.md": settings_reference(),
        folder / "codebook.md": codebook(all_tables()),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
