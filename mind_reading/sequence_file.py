"""Reads a researcher's own sequences. They say whether each is a line or a column of the file."""

import re
from itertools import zip_longest
from pathlib import Path

from models.errors import InputError
from models.text_files import read_text, split_cells

MAX_BYTES = 1_000_000
LAYOUTS = ("lines", "columns")
# A digit must stand alone, since a spreadsheet would turn 0110 into 110.
SIGNALS = re.compile(r"[rb]+|[01](\.0*)?")
DIGITS = {"1": "r", "0": "b"}  # as in the published files
EMPTY = ("", "na")


def read_sequences(path: Path, layout: str) -> list[str]:
    rows = _rows(path)
    if layout == "lines":
        if len(rows) > 1 and all(len("".join(row)) == 1 for row in rows.values()):
            raise InputError(f"{path.name} has one signal a line; write columns in place of lines")
        return [_joined(row, f"{path.name}, line {number}") for number, row in rows.items()]
    for number, row in rows.items():
        if any(len(cell) > 1 for cell in row):
            raise InputError(
                f"{path.name}, line {number}: a cell has several signals; "
                "write lines in place of columns"
            )
    columns = enumerate(zip_longest(*rows.values(), fillvalue=""), 1)
    return [_joined(list(cells), f"{path.name}, column {n}") for n, cells in columns if any(cells)]


def _rows(path: Path) -> dict[int, list[str]]:
    """Each cell's signals, by line number, without any title, header or row numbers."""
    rows, headed, numbered = dict[int, list[str]](), False, False
    for number, line in enumerate(read_text(path, MAX_BYTES).splitlines(), 1):
        cells = split_cells(line)
        if not any(cells):
            continue
        if not rows and not any(map(_meant_as_signals, cells)):
            headed, numbered = True, not cells[0]  # R and pandas number their rows
            continue
        if not (rows or headed) and cells in (["0"], ["0", "1"]):
            raise InputError(
                f"{path.name}, line {number}: {line} could be signals or the header that pandas "
                "writes. Begin the file with a header in words."
            )
        if numbered and not re.fullmatch(r"\d*", cells.pop(0)):
            raise InputError(f"{path.name}, line {number}: the first column needs a heading")
        if len(cells) == 1:
            cells = cells[0].split()
        rows[number] = [_signals(cell, f"{path.name}, line {number}") for cell in cells]
    if not rows:
        raise InputError(f"{path.name} has no signals: R and B, or 1 and 0")
    return rows


def _meant_as_signals(cell: str) -> bool:
    """A first sequence with a slip in it must not pass for a heading. R heads a vector x."""
    marks = "".join(cell.split())
    return 2 * sum(mark in "rb01" for mark in marks) > len(marks) or (
        len(marks) == 1 and marks != "x"
    )


def _signals(cell: str, where: str) -> str:
    words = [] if cell in EMPTY else cell.split()
    if not all(map(SIGNALS.fullmatch, words)):
        raise InputError(f"{where}: expected R and B, or a single 1 or 0, not {cell!r:.60}")
    return "".join(DIGITS.get(word[0], word) for word in words).upper()


def _joined(cells: list[str], where: str) -> str:
    if " " in (sequence := "".join(cell or " " for cell in cells).rstrip()):
        raise InputError(f"{where}: signal {sequence.index(' ') + 1} is missing")
    return sequence
