"""The one reader of data tables, as spreadsheets and R leave them.

Cells stay text until a game asks for a column as a given kind, so nothing is guessed. Whatever
does not fit gets a message with the file, the row and the column. A DataFrame is first spelt
as its file would be, so both are read by the same rules.
"""

import csv
import math
import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from models.errors import InputError
from models.spreadsheet import protect, restore
from models.text_files import SEPARATORS, find_header, open_text, split_rows

MAX_BYTES = 200_000_000
SUFFIXES = {".csv", ".tsv", ".txt"}
NO_VALUE = {"", "na", "nan", "n/a", "#n/a"}  # never applied to text, where Nan is a name
Data = Path | pd.DataFrame | Mapping[str, pd.DataFrame]
Rows = dict[int, tuple[str, ...]]
_WHOLE = re.compile(r"(\d{1,18})(?:[.,]0{1,2}|\.0+)?")
_SCIENTIFIC = re.compile(r"\d([.,]\d{1,15})?[eE]\+0\d")  # longer numbers have lost digits


@dataclass(frozen=True)
class Layout:
    """A kind of table. It is recognised by a few columns, so a missing other one can be named."""

    name: str
    marks: tuple[str, ...]
    shared: bool = False  # several games write it, so it does not show which was played


@dataclass(frozen=True)
class Table:
    origin: Path | str  # its file, or a DataFrame's name
    layout: Layout
    cells: pd.DataFrame  # indexed by row number, as a spreadsheet shows it or as `iloc` counts

    @property
    def name(self) -> str:
        return self.origin.stem if isinstance(self.origin, Path) else self.origin

    def only(self, kept: pd.Series[bool]) -> Table:
        return replace(self, cells=self.cells[kept])

    def parse(self, column: str, read: Callable[[str], Any]) -> pd.Series[Any]:
        """Read each distinct cell of a column once. `read` raises ValueError to refuse one."""
        if (count := list(self.cells).count(column)) != 1:
            raise InputError(f"{self.origin} has {count or 'no'} columns named {column}")
        codes, distinct = pd.factorize(self.cells[column])
        values = []
        for code, cell in enumerate(distinct):
            try:
                values.append(read(cell.strip()))
            except ValueError as error:
                where = f"{self.origin}, row {self.cells.index[codes == code][0]}, column {column}"
                raise InputError(f"{where}: found {cell[:40]!r}, but {error}") from None
        return pd.Series(values).take(codes).set_axis(self.cells.index)

    def text(self, column: str) -> pd.Series[str]:
        """What someone typed. Only an empty cell is no text."""
        return self.parse(column, restore)

    def labels(self, column: str) -> pd.Series[str]:
        """Names and codes, which cannot be empty."""
        return self.parse(column, _label)

    def codes(self, column: str) -> pd.Series[str]:
        """Labels whose letter case means nothing."""
        return self.parse(column, lambda cell: _label(cell).lower())

    def optional_codes(self, column: str) -> pd.Series[str]:
        """Codes, or an empty string where there is none."""
        return self.parse(column, lambda c: "" if c.lower() in NO_VALUE else _label(c).lower())

    def integers(self, column: str) -> pd.Series[int]:
        return self.parse(column, _integer)

    def numbers(self, column: str) -> pd.Series[float]:
        """Measurements, with NaN where there is none."""
        cells = self.text(column).unique()
        settled = any(re.fullmatch(r"[+-]?\d*,\d+", c) and not _is_unclear(c) for c in cells)
        decimal_commas = settled and not any("." in cell for cell in cells)
        return self.parse(column, lambda cell: _number(restore(cell), decimal_commas))

    def booleans(self, column: str) -> pd.Series[bool]:
        return self.choices(column, ("1", "0", "true", "false")).isin(["1", "true"])

    def choices(
        self, column: str, options: Collection[str], *, optional: bool = False
    ) -> pd.Series[str]:
        """One of a few lower-case words or, if optional, an empty string."""

        def choose(cell: str) -> str:
            if optional and cell.lower() in NO_VALUE:
                return ""
            if not cell or (word := _label(cell).lower()) not in options:
                raise ValueError(f"expected {' or '.join(options)}")
            return word

        return self.parse(column, choose)

    def require(self, sound: pd.Series[bool], problem: str) -> None:
        """Refuse the first row that is not sound."""
        if not sound.all():
            raise InputError(f"{self.origin}, row {sound.idxmin()}: {problem}")


def find_tables(data: Data, layouts: Sequence[Layout]) -> tuple[list[Table], list[str]]:
    """The known tables in a file, a folder or DataFrames; and the names of those that hold none."""
    if isinstance(data, Path):
        found = {file.name: read_table(file, layouts) for file in _files(data)}
    else:
        frames = data if isinstance(data, Mapping) else {"data": data}
        found = {
            str(name): _from_frame(str(name), frames[name], layouts)
            for name in sorted(frames, key=str)
        }
    return [t for t in found.values() if t], [name for name in found if not found[name]]


def with_rows(tables: Sequence[Table], *layouts: Layout) -> list[Table]:
    """The tables of these layouts that are not empty."""
    return [table for table in tables if table.layout in layouts and len(table.cells)]


def read_table(path: Path, layouts: Sequence[Layout]) -> Table | None:
    """The table under the first header that fits a layout, if there is one."""
    found = find_header(path, _top(path), lambda row: _fitting(row, layouts))
    if not found:
        return None
    separator, (number, header) = found
    rows = _rows(path, separator, after=number, header=header)
    cells = _frame(path, rows, list(map(column_name, header)))
    return Table(path, _fitting(header, layouts)[0], cells)


def read_grid(path: Path) -> Table:
    """A table with no header. Its columns are named 1, 2, 3 and so on."""
    rows = _rows(path, max(SEPARATORS, key=_top(path).count))
    filled = [n for row in rows.values() for n, cell in enumerate(row, 1) if cell.strip()]
    header = [str(n + 1) for n in range(max(filled, default=0))]
    return Table(path, Layout("grid", ()), _frame(path, rows, header))


def column_name(cell: str) -> str:
    """A heading in the form that layouts use. R may have made the byte-order mark part of it."""
    name = re.sub(r"^(ï\.\.|x\.u\.feff\.)", "", cell.strip().lower())
    return re.sub(r"[\s.-]+", "_", name)


def _fitting(header: Sequence[str], layouts: Sequence[Layout]) -> list[Layout]:
    names = set(map(column_name, header))
    return [layout for layout in layouts if set(layout.marks) <= names]


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    if not path.is_dir():
        return [path]
    return [
        file
        for file in sorted(path.iterdir())
        if file.suffix.lower() in SUFFIXES and file.is_file() and file.name[0] not in ".~"
    ]


def _from_frame(name: str, frame: object, layouts: Sequence[Layout]) -> Table | None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{name} must be a DataFrame, not a {type(frame).__name__}")
    indexed = [level for level in frame.index.names if level and level not in frame]
    frame = frame.reset_index(indexed).reset_index(drop=True)
    header = [column_name(str(heading)) for heading in frame]
    if not (fitting := _fitting(header, layouts)):
        return None
    cells = frame.set_axis(range(len(header)), axis=1).dropna(how="all")
    exported = {"session", "source"} <= set(header)  # only our own files protect their text
    for place, column in cells.items():
        text = column.astype(str).astype(object).where(column.notna(), "")
        cells[place] = text.map(cache(protect)) if exported and column.dtype.kind == "O" else text
    return Table(name, fitting[0], cells.set_axis(header, axis=1))


def _top(path: Path) -> str:
    with open_text(path, MAX_BYTES) as file:
        return file.read(100_000)


def _rows(path: Path, separator: str, *, after: int = 0, header: Sequence[str] = ()) -> Rows:
    """Rows by number, without the header again where two files were joined."""
    csv.field_size_limit(MAX_BYTES)  # a session's settings may list a whole network
    heading = list(header[1:])  # the first cell may carry a byte-order mark
    with open_text(path, MAX_BYTES) as file:
        return {
            number: tuple(map(sys.intern, row))  # most cells repeat
            for number, row in split_rows(path, file, separator, strict=True)
            if number > after and not (header and row[1:] == heading)
        }


def _frame(path: Path, rows: Rows, header: list[str]) -> pd.DataFrame:
    if _has_row_numbers(rows.values(), len(header)):
        header = ["", *header]
    width = len(header)
    for number, row in rows.items():
        if len(row) != width:
            if any(map(str.strip, row[width:])) or any(header[len(row) :]):
                raise InputError(f"{path}, row {number}: {len(row)} cells, where {width} belong")
            rows[number] = (row + ("",) * width)[:width]
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=header, dtype=object)


def _has_row_numbers(rows: Collection[tuple[str, ...]], headings: int) -> bool:
    """R's write.table gives its row numbers no heading. A separator ending each row is not that."""
    return (
        all(len(row) == headings + 1 and row[0].isdigit() for row in rows)
        and len({row[0] for row in rows}) == len(rows)
        and any(row[-1].strip() for row in rows)
    )


def _label(cell: str) -> str:
    if not cell:
        raise ValueError("it cannot be empty")
    return _whole_digits(cell) or restore(cell)


def _integer(cell: str) -> int:
    if not (digits := _whole_digits(restore(cell))):
        raise ValueError("expected a whole number")
    return int(digits)


def _whole_digits(cell: str) -> str | None:
    """30 from 30, 30.0 or 3E+01."""
    if _SCIENTIFIC.fullmatch(cell):
        cell = f"{Decimal(cell.replace(',', '.')):f}"
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else None


def _is_unclear(cell: str) -> bool:
    """Could its comma mark thousands as well as decimals?"""
    return bool(re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", cell))


def _number(cell: str, decimal_commas: bool) -> float:
    if cell.lower() in NO_VALUE:
        return math.nan
    if _is_unclear(cell) and not decimal_commas:
        raise ValueError("the comma could mark decimals or thousands; save with decimal points")
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", cell, re.IGNORECASE):
        raise ValueError("expected a number")
    return float(cell.replace(",", "."))
