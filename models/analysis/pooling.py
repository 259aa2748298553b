"""Joins files into one sample: each record once, and never rehearsals mixed with people."""

from collections.abc import Callable, Sequence

import pandas as pd

from models.analysis.tables import Table
from models.errors import InputError

EXPORTED_SOURCES = ("live", "pilot", "demo", "rehearsal")
REAL_SOURCES = ("external", "live", "published")  # the first was asked for, with --columns
PERSON = ["session", "participant"]


def pool(tables: Sequence[Table], read: Callable[[Table], pd.DataFrame]) -> pd.DataFrame:
    """What `read` makes of each table, indexed by file and row for the sake of messages."""
    return pd.concat({str(table.origin): read(table) for table in tables})


def identify(table: Table) -> pd.DataFrame:
    """The columns that say whose row it is, in any table of our export."""
    source = table.choices("source", EXPORTED_SOURCES)
    return pd.DataFrame({name: table.codes(name) for name in PERSON}).assign(source=source)


def require_agreement(rows: pd.DataFrame, key: list[str], columns: list[str]) -> None:
    """Refuse pooled rows that share a key but differ in any of the columns."""
    versions = rows.drop_duplicates(key + columns)
    clashes = versions[versions.duplicated(key, keep=False)].sort_values(key).head(2)
    if len(clashes):
        column = next(name for name in columns if clashes[name].nunique() > 1)
        places = " and ".join(f"{file}, row {row}" for file, row in clashes.index)
        raise InputError(f"{places} have the same {', '.join(key)}, but disagree on {column}")


def choose_source(
    rows: pd.DataFrame, wanted: str | None, person: list[str] = PERSON
) -> tuple[str, list[str]]:
    """The one source to analyse, and a note on each that is left out."""
    people = rows.drop_duplicates(person)["source"].value_counts().sort_index()
    if wanted and wanted not in people:
        raise InputError(f"there is no {wanted} data here, only {' and '.join(people.index)}")
    real = next((source for source in REAL_SOURCES if source in people), None)
    chosen = wanted or real or str(people.idxmax())
    return chosen, [
        f"Left out: {source} data (participants: {count}). To see it, use --source {source}."
        for source, count in people.drop(chosen).items()
    ]
