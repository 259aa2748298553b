"""Finds which game the data holds, and hands its tables to that game's analysis.

An analysis has LAYOUTS, the tables that it reads, and `analyse(tables, options)`. One that also
reads other labs' tables has `mapped_layout(columns)`, for the headings that --columns gives. One
with a model to fit has `fit(tables, options)`.
"""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from models.analysis.options import Options
from models.analysis.outcomes import PARTICIPANTS, count_outcomes
from models.analysis.results import Results
from models.analysis.tables import Data, Layout, Table, find_tables, with_rows
from models.errors import InputError


def analyse_path(
    data: Data,
    options: Options,
    analyses: Mapping[str, ModuleType],
    game: str | None = None,
    work: Literal["analyse", "fit"] = "analyse",
) -> Any:
    where = str(data) if isinstance(data, Path) else "the data"
    layouts = {name: list(analysis.LAYOUTS) for name, analysis in analyses.items()}
    wanted = known = [layout for own in layouts.values() for layout in own]
    mappable = [name for name, analysis in analyses.items() if hasattr(analysis, "mapped_layout")]
    if options.columns:
        reader = game if game in mappable else _only(mappable)
        wanted = [analyses[reader].mapped_layout(options.columns)]
        known, layouts[reader] = known + wanted, layouts[reader] + wanted
    elif options.missing is not None:
        raise InputError("--missing goes with --columns")

    tables, unread = find_tables(data, [*known, PARTICIPANTS])
    if not any(table.layout in wanted for table in tables):
        raise _nothing_found(where, wanted, [] if options.columns else mappable)
    by_game = {name: with_rows(tables, *own) for name, own in layouts.items()}
    game = _choose_game(where, by_game, game)

    if not hasattr(analyses[game], work):
        raise InputError(f"the game {game} has no model to {work}")
    results: Results = getattr(analyses[game], work)(by_game[game], options)
    results.summary = {"game": game, **results.summary}
    if work == "analyse" and (people := with_rows(tables, PARTICIPANTS)):
        outcomes = count_outcomes(people, game, results.source)
        results.add_table("outcomes", outcomes, "How visits ended", "Everyone who arrived.")
    if unread:
        kind = "Files" if isinstance(data, Path) else "Tables"
        results.notes.append(f"{kind} not used: {', '.join(unread)}.")
    return results


def _only(mappable: list[str]) -> str:
    if len(mappable) != 1:
        raise InputError(f"--columns needs --game {' or '.join(mappable) or 'that can use it'}")
    return mappable[0]


def _nothing_found(where: str, wanted: list[Layout], mappable: list[str]) -> InputError:
    known = ", or ".join(f"{' and '.join(kind.marks)} ({kind.name})" for kind in wanted)
    games = " or ".join(mappable).replace("_", " ")
    hint = f"; for another lab's {games}, use --columns" if games else ""
    return InputError(f"{where} has no table with the columns {known}{hint}")


def _choose_game(where: str, by_game: Mapping[str, list[Table]], wanted: str | None) -> str:
    played = [name for name, own in by_game.items() if not all(t.layout.shared for t in own)]
    # With only a shared table, its game's analysis says best what is missing.
    played = sorted(played or (name for name, own in by_game.items() if own))
    if not played:
        raise InputError(f"the tables in {where} have a header but no rows: nobody has played yet")
    if wanted in played or (not wanted and len(played) == 1):
        return wanted or played[0]
    raise InputError(f"{where} holds data of {' and '.join(played)}; choose one with --game")
