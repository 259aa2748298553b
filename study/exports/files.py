"""Writes an export folder or a single table, reading one session at a time."""

import csv
import io
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from models.errors import InputError
from study.exports.catalog import TABLES
from study.exports.codebook import codebook
from study.exports.history import History
from study.log import open_log
from study.store import Store

CODEBOOK = "codebook.md"
FILE_NAMES = (*(f"{table.name}.csv" for table in TABLES), CODEBOOK)


def check_destination(out: Path, overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder")
    if not overwrite and (taken := next((n for n in FILE_NAMES if (out / n).exists()), None)):
        raise InputError(f"{out / taken} exists; choose another folder, or add --overwrite")


def write_export(histories: Iterable[History], out: Path, overwrite: bool) -> dict[str, int]:
    """Return each file's number of rows. A failure on the way leaves the folder as it was."""
    check_destination(out, overwrite)
    out.mkdir(parents=True, exist_ok=True)
    counts = Counter[str]()
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        draft = Path(scratch)
        for history in histories:
            for table in (table for table in TABLES if table.covers(history)):
                name = f"{table.name}.csv"
                with (draft / name).open("a", encoding="utf-8-sig", newline="") as file:
                    write = csv.writer(file).writerow
                    if name not in counts:
                        write(table.header())
                    counts[name] += sum(1 for _ in map(write, table.cells(history)))
            del history  # so that two sessions are never in memory at once
        written = [table for table in TABLES if f"{table.name}.csv" in counts]
        (draft / CODEBOOK).write_text(codebook(written), encoding="utf-8")
        for name in FILE_NAMES:
            (out / name).unlink(missing_ok=True)  # no table of an older export may linger
            if (draft / name).exists():
                shutil.move(draft / name, out / name)
    return dict(counts)


def table_csv(store: Store, name: str, session: str | None) -> str:
    """One table, for every session or one."""
    [table], text = (table for table in TABLES if table.name == name), io.StringIO()
    csv.writer(text).writerow(table.header())
    with open_log(store) as log:
        for code in log.sessions():
            if session in (None, "", code):
                csv.writer(text).writerows(table.cells(History(log.read(code))))
    return text.getvalue()
