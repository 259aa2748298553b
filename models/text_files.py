"""Finds and reads a researcher's text files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from models.environment import variable
from models.errors import InputError


def studies_file() -> Path:
    """COORDLAB_STUDIES names it, or a folder that may hold a studies.toml."""
    named = Path(variable("COORDLAB_STUDIES")).resolve()
    if not named.exists():
        raise InputError(f"COORDLAB_STUDIES names {named}, which does not exist")
    return named / "studies.toml" if named.is_dir() else named


def studies_variable() -> dict[str, str]:
    """For the environment of a server, which works in another folder."""
    file = studies_file()
    return {"COORDLAB_STUDIES": str(file if file.exists() else file.parent)}


def check_is_own(code: Path) -> None:
    """An export may be somebody else's. Working in its folder is no reason to run their code."""
    if (code.parent.parent / "sessions.csv").exists() and not variable("COORDLAB_STUDIES"):
        where = f"{code.parent.name}/{code.name}"
        raise InputError(f"{where} lies in an export; if you trust it, set COORDLAB_STUDIES=.")


@contextmanager
def open_text(path: Path, max_bytes: int) -> Iterator[TextIO]:
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path} is over the limit of {max_bytes / 1e6:g} MB")
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text; save it as UTF-8, or "CSV UTF-8"') from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path, max_bytes: int) -> str:
    with open_text(path, max_bytes) as file:
        return file.read()


def split_cells(line: str) -> list[str]:
    """A line of numbers or plain words, in lower case and without the empty cells at its end."""
    cells = [cell.strip().strip("\"'").strip().lower() for cell in re.split(r"[,;\t|]", line)]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells
