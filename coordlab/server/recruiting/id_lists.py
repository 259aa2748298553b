"""Reads IDs from a plain list, or from a table such as Prolific's export."""

import io
import re
from collections.abc import Iterator

from coordlab.server.recruiting.recruits import LABEL, PROLIFIC_ID
from models.errors import InputError
from models.spreadsheet import restore
from models.text_files import Row, find_header, split_rows

MAX_BYTES = 20_000_000
# In order of preference, and without case, spaces or punctuation.
HEADINGS = (
    *("participantid", "prolificpid", "prolificid", "workerid", "participantlabel"),
    *("label", "id", "ids"),
)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)

Cells = list[tuple[int, str]]  # each with the number of its row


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
    return re.sub(r"[ _.-]", "", words.strip()).lower()


def _rows(text: str, separator: str) -> Iterator[Row]:
    for number, cells in split_rows("the list", io.StringIO(text, newline=None), separator):
        yield number, [cell.strip() for cell in cells]


def _column(text: str, headings: tuple[str, ...]) -> Cells | None:
    """The cells under the first of these headings, if the table has one."""
    found = find_header("the list", text, lambda row: set(headings) & set(map(_plain, row)))
    if not found:
        return None
    separator, (start, _) = found
    rows = ((number, row) for number, row in _rows(text, separator) if number >= start)
    _, header = next(rows)
    names = list(map(_plain, header))
    at = next(names.index(name) for name in headings if name in names)
    if names.count(names[at]) > 1:
        raise InputError(f"two columns are called {header[at]!r}")
    cells = []
    for number, row in rows:
        if len(row) <= at or any(row[len(header) :]):
            raise InputError(f"row {number} has {len(row)} cells, but the header has {len(header)}")
        if row[at] and row != header:
            cells.append((number, row[at]))
    return cells


def _plain_list(text: str) -> Cells:
    rows = [(n, list(filter(None, row))) for n, row in _rows(re.sub("[;\t]", ",", text), ",")]
    prolific = [all(map(PROLIFIC_ID.fullmatch, row)) for _, row in rows]
    start = prolific.index(True) if any(prolific) else 0
    if all(prolific[start:]):  # above Prolific's IDs, words with spaces are a title
        rows = [(n, row) for n, row in rows[:start] if " " not in row[0]] + rows[start:]
    elif len(rows) > 1 and (wide := next((n for n, row in rows if len(row) > 1), None)):
        raise InputError(f"row {wide} has several columns; head the IDs' column 'Participant id'")
    cells = [(number, cell) for number, row in rows for cell in row]
    if spaced := next((cell for cell in cells if " " in cell[1]), None):
        raise InputError(
            f"row {spaced[0]} may be a title, or several IDs; give one ID a line, under the "
            "heading 'Participant id'"
        )
    numbered = [any(map(str.isdigit, cell)) for _, cell in cells]
    if numbered[1:] and all(numbered[1:]) and not numbered[0]:
        raise InputError(
            f"row {cells[0][0]} may be a title, or an ID; put the heading 'Participant id' "
            "directly above the first ID"
        )
    return cells


def _checked(number: int, cell: str) -> str:
    if ROUNDED.fullmatch(cell):
        raise InputError(
            f"row {number}: a spreadsheet has rounded an ID to {cell}; use the original"
        )
    if not LABEL.fullmatch(found := restore(cell)):
        raise InputError(f"row {number}: {cell[:40]!r} is not an ID")
    return re.sub(r"^(\d+)\.0+$", r"\1", found)
