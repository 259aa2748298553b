"""From a store to CSV files or DataFrames."""

import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from coordlab.output import progress_bar
from coordlab.stores import existing_store
from models.errors import InputError
from models.spreadsheet import restore
from study.exports.catalog import TABLES, Source
from study.exports.files import Written, write_export
from study.log import open_log
from study.store import Store

if TYPE_CHECKING:
    import pandas as pd

DTYPES = {"integer": "Int64", "number": "float64", "money": "float64", "yes_no": "boolean"}


def export(
    data: str | Path | None = None,
    out: str | Path | None = None,
    *,
    sessions: Sequence[str] | None = None,
    overwrite: bool = False,
) -> "dict[str, pd.DataFrame]":
    """The tables by name, with people's text exactly as typed. `out` keeps the files too."""
    with tempfile.TemporaryDirectory() as scratch:
        for trouble in export_files(
            existing_store(data), out or scratch, sessions, overwrite
        ).left_out:
            warnings.warn(trouble, stacklevel=2)
        return read_export(Path(out or scratch))


def export_files(
    store: Store, out: str | Path, sessions: Sequence[str] | None, overwrite: bool
) -> Written:
    where = "the database" if store.database_url else store.folder
    with open_log(store) as log:
        if not (known := log.sessions()):
            raise InputError(f"nobody has opened a session in {where} yet")
        if unknown := set(sessions or ()) - set(known):
            raise InputError(f"no session {min(unknown)!r} in {where}")
        chosen = [code for code in known if not sessions or code in sessions]
        with progress_bar("Exporting", len(chosen)) as advance:

            def read(code: str) -> Source:
                advance()
                return Source.stored(log, code)

            return write_export(map(read, chosen), Path(out), overwrite)


def read_export(folder: Path) -> "dict[str, pd.DataFrame]":
    import pandas as pd

    frames = {}
    for table in TABLES:
        if (path := folder / f"{table.name}.csv").exists():
            dtypes = {column.name: DTYPES.get(column.kind, "string") for column in table.columns}
            frame = pd.read_csv(path, dtype=dtypes, keep_default_na=False, na_values=[""])
            for column in table.columns:
                if column.kind == "text":
                    frame[column.name] = frame[column.name].map(restore, na_action="ignore")
                elif column.kind == "time":
                    frame[column.name] = pd.to_datetime(frame[column.name], utc=True)
            frames[table.name] = frame
    return frames
