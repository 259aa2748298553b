"""Finds which game a file or folder holds, and hands its tables to that game's analysis."""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from models.analysis import color_guess
from models.analysis.name_game import long_table
from models.analysis.options import Options
from models.analysis.outcomes import PARTICIPANTS, count_outcomes
from models.analysis.results import Results
from models.analysis.tables import Table, find_tables
from models.errors import InputError


def compare_path(
    path: Path, options: Options, analyses: Mapping[str, ModuleType], game: str | None = None
) -> Results:
    """Each analysis has LAYOUTS, the tables that it reads, and `analyse(tables, options)`."""
    by_game, people, unread = _find(path, options, analyses)
    game = _choose_game(path, list(by_game), game)

    results: Results = analyses[game].analyse(by_game[game], options)
    results.summary = {"game": game, **results.summary}
    if people:
        outcomes = count_outcomes(people, game, results.source)
        results.add_table("outcomes", outcomes, "How visits ended", "Everyone who arrived.")
    if unread:
        names = ", ".join(file.name for file in unread)
        results.notes.append(f"Files not used: {names}.")
    return results


def _find(
    path: Path, options: Options, analyses: Mapping[str, ModuleType]
) -> tuple[dict[str, list[Table]], list[Table], list[Path]]:
    """The tables that have rows, by game; those of participants; and the files that hold none."""
    games = {layout: name for name, analysis in analyses.items() for layout in analysis.LAYOUTS}
    wanted = list(games)
    if options.columns:
        wanted = [long_table.layout(options.columns)]
        games[wanted[0]] = "name_game"
    elif options.missing is not None:
        raise InputError("--missing goes with --columns")
    tables, unread = find_tables(path, [*games, PARTICIPANTS])
    if not any(table.layout in wanted for table in tables):
        known = ", or ".join(f"{' and '.join(kind.marks)} ({kind.name})" for kind in wanted)
        hint = "" if options.columns else "; for another lab's name game, use --columns"
        raise InputError(f"{path} has no table with the columns {known}{hint}")
    by_game: dict[str, list[Table]] = {}
    for table in tables:
        if len(table.cells) and table.layout in games:
            by_game.setdefault(games[table.layout], []).append(table)
    colored = {table.layout for table in by_game.get("color_guess", [])}
    if colored == {color_guess.NETWORKS} and len(by_game) > 1:
        del by_game["color_guess"]  # the name game writes that table too
    people = [table for table in tables if table.layout == PARTICIPANTS and len(table.cells)]
    return by_game, people, unread


def _choose_game(path: Path, played: list[str], wanted: str | None) -> str:
    if not played:
        raise InputError(f"the tables in {path} have a header but no rows: nobody has played yet")
    if wanted in played or (not wanted and len(played) == 1):
        return wanted or played[0]
    raise InputError(f"{path} holds data of {' and '.join(played)}; choose one with --game")
