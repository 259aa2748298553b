"""The same tables as oTree's custom exports, on the admin's Data page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from study.exports.catalog import TABLES
from study.exports.codebook import codebook_rows
from study.exports.files import table_csv
from study.exports.table import Table
from study.runtime import store
from study.workers import run_apart


@dataclass
class CustomExport:
    table: Table

    def as_csv(self, session: str | None) -> str:
        """oTree is made to call this, which spares it from loading every player first."""
        return run_apart(table_csv, store, self.table.name, session)

    def __call__(self, players: Iterable[Any]) -> None:
        raise TypeError("oTree lists only callables as exports, but must call as_csv")


def custom_export_codebook(players: Iterable[Any]) -> Iterator[list[str]]:
    return codebook_rows(TABLES)
