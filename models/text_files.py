"""Finds a researcher's text files, and splits them into cells. The server uses it: no pandas."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

from models.environment import variable
from models.errors import InputError

SEPARATORS = ",;\t|"
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
HEADER_WITHIN = 30  # rows from the top
Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells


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


def split_rows(
    name: object, lines: Iterable[str], separator: str, *, strict: bool = False
) -> Iterator[Row]:
    """The rows that are not empty. `name` is the file's, for a message."""
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield number, cells
    except csv.Error as error:
        raise InputError(f"{name}, row {number + 1}: check the quotation marks ({error})") from None


def find_header(
    name: object, text: str, fits: Callable[[list[str]], object]
) -> tuple[str, Row] | None:
    """The separator under which a row near the top `fits`, and that row. Titles may precede it."""
    for separator in SEPARATORS:
        rows = split_rows(name, io.StringIO(text, newline=None), separator)
        for number, cells in islice(rows, HEADER_WITHIN):
            if fits(cells):
                return separator, (number, cells)
    return None


def split_cells(line: str) -> list[str]:
    """A line of numbers or plain words, in lower case and without the empty cells at its end."""
    cells = [cell.strip().strip("\"'").strip().lower() for cell in _SEPARATOR.split(line)]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells
