"""Writes an export folder or a single table, reading one game at a time."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, TextIO

from coordlab.engine.records import Unreadable
from coordlab.engine.tables import Table
from coordlab.server.drafts import draft_folder
from coordlab.server.exports.catalog import Source, all_tables
from coordlab.server.exports.codebook import codebook
from coordlab.server.log import open_log
from coordlab.server.store import Store
from models.errors import InputError

CODEBOOK, LEFT_OUT, UNFINISHED = "codebook.md", "LEFT-OUT.txt", "UNFINISHED.txt"


class Written(NamedTuple):
    rows: dict[str, int]  # by file
    left_out: list[str]  # a sentence for each session that cannot be read


def _file_names() -> list[str]:
    return [*(f"{table.name}.csv" for table in all_tables()), CODEBOOK, LEFT_OUT]


def check_destination(out: Path, overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder")
    taken = next((name for name in _file_names() if (out / name).exists()), None)
    if taken and not (overwrite or (out / UNFINISHED).exists()):
        raise InputError(f"{out / taken} exists; choose another folder, or add --overwrite")


def write_export(sources: Iterable[Source], out: Path, overwrite: bool) -> Written:
    """A failure on the way leaves the folder as it was, or marked as unfinished."""
    check_destination(out, overwrite)
    out.mkdir(parents=True, exist_ok=True)
    with draft_folder(out) as draft:
        counts, left_out = _write_tables(sources, draft)
        written = [table for table in all_tables() if table in counts]
        (draft / CODEBOOK).write_text(codebook(written), encoding="utf-8")
        if left_out:
            (draft / LEFT_OUT).write_text("\n".join([*left_out, ""]), encoding="utf-8")
        (out / UNFINISHED).write_text("This export was cut short. Run it again.\n")
        for name in _file_names():
            (out / name).unlink(missing_ok=True)  # no table of an older export may linger
        for name in (*(f"{table.name}.csv" for table in written), CODEBOOK, LEFT_OUT):
            if (draft / name).exists():
                (draft / name).replace(out / name)
    (out / UNFINISHED).unlink()
    return Written({f"{table.name}.csv": counts[table] for table in written}, left_out)


def table_csv(store: Store, name: str, session: str | None) -> str:
    """One table, for every session or one. An unreadable session has one row, which says so."""
    [table], text = (table for table in all_tables() if table.name == name), io.StringIO()
    csv.writer(text).writerow(table.header())
    with open_log(store) as log:
        for code in (code for code in log.sessions() if session in (None, "", code)):
            start, source = text.tell(), Source.stored(log, code)
            try:
                for _, rows in source.cells([table]):
                    csv.writer(text).writerows(rows)
            except Unreadable:
                text.truncate(text.seek(start))
                csv.writer(text).writerows(table.cells(code, "unreadable", [{}]))
    return text.getvalue()


def _write_tables(sources: Iterable[Source], folder: Path) -> tuple[Counter[Table], list[str]]:
    counts, left_out, opened = Counter[Table](), [], dict[Table, TextIO]()
    with ExitStack() as files:
        for table in all_tables():
            path = folder / f"{table.name}.csv"
            opened[table] = files.enter_context(path.open("w", encoding="utf-8-sig", newline=""))
            csv.writer(opened[table]).writerow(table.header())
        for source in sources:
            starts, added = [file.tell() for file in opened.values()], Counter[Table]()
            try:
                for table, rows in source.cells(opened):
                    added[table] += sum(1 for _ in map(csv.writer(opened[table]).writerow, rows))
            except Unreadable as error:
                left_out.append(f"Session {source.session} is left out: {error}.")
                for file, start in zip(opened.values(), starts, strict=True):
                    file.truncate(file.seek(start))
            else:
                counts.update(added)
    return counts, left_out
