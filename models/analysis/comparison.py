"""Finds which game a file or folder holds, and hands its tables to that game's analysis."""

from pathlib import Path
from types import ModuleType

from models.analysis import mind_reading
from models.analysis.options import Options
from models.analysis.outcomes import PARTICIPANTS, count_outcomes
from models.analysis.results import Results
from models.analysis.tables import find_tables
from models.errors import InputError

# Each has LAYOUTS, the tables that it reads, and `analyse(tables, options) -> Results`.
GAMES: dict[str, ModuleType] = {
    "mind_reading": mind_reading,
}


def compare_path(path: Path, options: Options, game: str | None = None) -> Results:
    layouts = [layout for analysis in GAMES.values() for layout in analysis.LAYOUTS]
    tables, unread = find_tables(path, [*layouts, PARTICIPANTS])
    if not any(table.layout in layouts for table in tables):
        known = ", or ".join(f"{' and '.join(kind.marks)} ({kind.name})" for kind in layouts)
        raise InputError(f"{path} has no table with the columns {known}")
    tables = [table for table in tables if len(table.cells)]
    by_game = {
        name: own
        for name, analysis in GAMES.items()
        if (own := [table for table in tables if table.layout in analysis.LAYOUTS])
    }
    game = _choose_game(path, list(by_game), game)

    results: Results = GAMES[game].analyse(by_game[game], options)
    results.summary = {"game": game, **results.summary}
    if people := [table for table in tables if table.layout == PARTICIPANTS]:
        outcomes = count_outcomes(people, game, results.source)
        results.add_table("outcomes", outcomes, "How visits ended", "Everyone who arrived.")
    if unread:
        names = ", ".join(file.name for file in unread)
        results.notes.append(f"Files not used: {names}.")
    return results


def _choose_game(path: Path, played: list[str], wanted: str | None) -> str:
    if not played:
        raise InputError(f"the tables in {path} have a header but no rows: nobody has played yet")
    if wanted in played or (not wanted and len(played) == 1):
        return wanted or played[0]
    raise InputError(f"{path} holds data of {' and '.join(played)}; choose one with --game")
