"""The same tables as oTree's custom exports, on the admin's Data page."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from study.exports.catalog import TABLES
from study.exports.codebook import codebook_rows
from study.exports.history import History
from study.exports.table import Table
from study.log import open_log
from study.runtime import store


def custom_export_of(table: Table) -> Callable[[Iterable[Any]], Iterator[list[str]]]:
    def export(players: Iterable[Any]) -> Iterator[list[str]]:
        wanted = {player.session.code for player in players}
        yield table.header()
        with open_log(store) as log:
            for code in log.sessions():
                if code in wanted:
                    yield from table.cells(History(log.read(code)))

    return export


def custom_export_codebook(players: Iterable[Any]) -> Iterator[list[str]]:
    return codebook_rows(TABLES)
