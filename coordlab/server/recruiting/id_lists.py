"""Reads IDs from a plain list, or from a table such as Prolific's export."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from coordlab.server.recruiting.recruits import LABEL, PROLIFIC_ID
from models.errors import InputError
from models.spreadsheet import restore

MAX_BYTES = 20_000_000
# In order of preference, and without case, spaces or punctuation.
HEADINGS = (
    *("participantid", "prolificpid", "prolificid", "workerid", "participantlabel"),
    *("label", "id", "ids"),
)
HEADER_WITHIN = 20  # rows
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)

Cells = list[tuple[int, str]]  # each with its line


def parse_ids(content: bytes) -> list[str]:
    cells = _column(text := _text(content), HEADINGS)
    if not (ids := [_checked(*cell) for cell in (_plain_list(text) if cells is None else cells)]):
        raise InputError("the list holds no IDs")
    return ids


def parse_submissions(content: bytes) -> dict[tuple[str, str], str]:
    """Each status in Prolific's export, as a plain word, by participant and submission.

    The submission is "" for a participant's last row, and "*" if the file names none.
    """
    statuses = dict(_column(text := _text(content), ("status",)) or ())
    if not (statuses and (people := _column(text, HEADINGS))):
        raise InputError("expected Prolific's export, with columns Participant id and Status")
    submissions = dict(_column(text, ("submissionid",)) or ())
    return {
        (_checked(line, cell).lower(), submission.lower()): _plain(statuses.get(line, ""))
        for line, cell in people
        for submission in ("", submissions.get(line, "*"))
    }


def _text(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"the list is larger than {MAX_BYTES:,} bytes")
    text = content.decode("utf-8-sig", errors="replace")  # other columns may hold anything
    if "\0" in text:
        raise InputError("the list is not plain text; save it as CSV in UTF-8")
    return text


def _plain(words: str) -> str:
    return re.sub(r"[ _.-]", "", words).lower()


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"the list is not valid CSV: {error}") from None


def _column(text: str, headings: tuple[str, ...]) -> Cells | None:
    """The cells under the first of these headings, if the table has one."""
    for separator in ",;\t|":
        rows = _rows(text, separator)
        for _, header in islice(rows, HEADER_WITHIN):
            names = list(map(_plain, header))
            if heading := next((name for name in headings if name in names), None):
                if names.count(heading) > 1:
                    raise InputError(f"two columns are called {header[names.index(heading)]!r}")
                return _under(header, names.index(heading), rows)
    return None


def _under(header: list[str], at: int, rows: Iterator[tuple[int, list[str]]]) -> Cells:
    cells = []
    for line, row in rows:
        if len(row) <= at or any(row[len(header) :]):
            raise InputError(f"line {line} has {len(row)} cells, but the header has {len(header)}")
        if row[at] and row != header:
            cells.append((line, row[at]))
    return cells


def _plain_list(text: str) -> Cells:
    rows = [(n, list(filter(None, row))) for n, row in _rows(re.sub("[;\t]", ",", text), ",")]
    prolific = [all(map(PROLIFIC_ID.fullmatch, row)) for _, row in rows]
    start = prolific.index(True) if any(prolific) else 0
    if all(prolific[start:]):  # above Prolific's IDs, words with spaces are a title
        rows = [(n, row) for n, row in rows[:start] if " " not in row[0]] + rows[start:]
    elif len(rows) > 1 and (wide := next((n for n, row in rows if len(row) > 1), None)):
        raise InputError(f"line {wide} has several columns; head the IDs' column 'Participant id'")
    cells = [(line, cell) for line, row in rows for cell in row]
    if spaced := next((cell for cell in cells if " " in cell[1]), None):
        raise InputError(
            f"line {spaced[0]} may be a title, or several IDs; give one ID a line, under the "
            "heading 'Participant id'"
        )
    numbered = [any(map(str.isdigit, cell)) for _, cell in cells]
    if numbered[1:] and all(numbered[1:]) and not numbered[0]:
        raise InputError(
            f"line {cells[0][0]} may be a title, or an ID; put the heading 'Participant id' "
            "directly above the first ID"
        )
    return cells


def _checked(line: int, cell: str) -> str:
    if ROUNDED.fullmatch(cell):
        raise InputError(
            f"line {line}: a spreadsheet has rounded an ID to {cell}; use the original"
        )
    if not LABEL.fullmatch(found := restore(cell)):
        raise InputError(f"line {line}: {cell[:40]!r} is not an ID")
    return re.sub(r"^(\d+)\.0+$", r"\1", found)
