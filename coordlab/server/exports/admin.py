"""The same tables as oTree's custom exports, on the admin's Data page."""

import csv
import io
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
        """oTree is made to prefer this, which spares it from loading every player first."""
        return run_apart(table_csv, store, self.table.name, session)

    def __call__(self, players: Iterable[Any]) -> Iterator[list[str]]:
        """The form that oTree documents, which puts this export on the Data page."""
        yield self.table.header()
        for session in dict.fromkeys(player.session.code for player in players):
            yield from list(csv.reader(io.StringIO(self.as_csv(session))))[1:]


def custom_export_codebook(players: Iterable[Any]) -> Iterator[list[str]]:
    return codebook_rows(TABLES)
