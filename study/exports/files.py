"""Writes an export folder or a single table, reading one game at a time."""

import csv
import io
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from models.errors import InputError
from study.exports.catalog import TABLES, Source
from study.exports.codebook import codebook
from study.exports.table import Table
from study.log import open_log
from study.store import Store

CODEBOOK = "codebook.md"
FILE_NAMES = (*(f"{table.name}.csv" for table in TABLES), CODEBOOK)


def check_destination(out: Path, overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder")
    if not overwrite and (taken := next((n for n in FILE_NAMES if (out / n).exists()), None)):
        raise InputError(f"{out / taken} exists; choose another folder, or add --overwrite")


def write_export(sources: Iterable[Source], out: Path, overwrite: bool) -> dict[str, int]:
    """Return each file's number of rows. A failure on the way leaves the folder as it was."""
    check_destination(out, overwrite)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        draft = Path(scratch)
        counts = _write_tables(sources, draft)
        written = [table for table in TABLES if table in counts]
        (draft / CODEBOOK).write_text(codebook(written), encoding="utf-8")
        for name in FILE_NAMES:
            (out / name).unlink(missing_ok=True)  # no table of an older export may linger
            if (draft / name).exists():
                shutil.move(draft / name, out / name)
    return {f"{table.name}.csv": counts[table] for table in written}


def table_csv(store: Store, name: str, session: str | None) -> str:
    """One table, for every session or one."""
    [table], text = (table for table in TABLES if table.name == name), io.StringIO()
    csv.writer(text).writerow(table.header())
    with open_log(store) as log:
        for code in log.sessions():
            if session in (None, "", code):
                for _, rows in Source.stored(log, code).cells([table]):
                    csv.writer(text).writerows(rows)
    return text.getvalue()


def _write_tables(sources: Iterable[Source], folder: Path) -> Counter[Table]:
    counts = Counter[Table]()
    with ExitStack() as files:

        @cache
        def writer(table: Table) -> Callable[[list[str]], object]:
            file = (folder / f"{table.name}.csv").open("w", encoding="utf-8-sig", newline="")
            write = csv.writer(files.enter_context(file)).writerow
            write(table.header())
            return write

        for source in sources:
            for table, rows in source.cells(TABLES):
                counts[table] += sum(1 for _ in map(writer(table), rows))
    return counts
