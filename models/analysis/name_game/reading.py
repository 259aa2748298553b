"""Turns any mix of name-game files into one table of moves, and what is stated about networks."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from models.analysis.name_game import export, long_table, published
from models.analysis.name_game.moves import MOVE, PLAYER
from models.analysis.options import Options
from models.analysis.pooling import choose_source, pool, require_agreement
from models.analysis.tables import Layout, Table, read_table, with_rows
from models.errors import InputError

Reader = Callable[[Table], pd.DataFrame]
MOVES: dict[Layout, Reader] = {
    export.MOVES: export.read_moves,
    published.INTERACTIONS: published.read_moves,
}
NETWORKS: dict[Layout, Reader] = {
    export.GROUPS: export.read_groups,
    published.FLIPPING: published.read_flipping,
}
LAYOUTS = (*MOVES, *NETWORKS)


def read_moves(tables: Sequence[Table], options: Options) -> tuple[pd.DataFrame, list[str]]:
    """One source's moves, each once and in each player's order of play; and notes on the rest."""
    mapped = partial(long_table.read_moves, columns=options.columns, missing=options.missing)
    own = [table for table in tables if table.layout not in NETWORKS]
    if not own:
        raise InputError(f"{tables[0].origin} only describes networks; give the table of moves too")
    moves = pool(own, lambda table: MOVES.get(table.layout, mapped)(table))
    require_agreement(moves, MOVE, ["source", "human", "name", "partner_name"])
    moves = moves.drop_duplicates(MOVE)
    seats = moves.loc[moves["human"], [*PLAYER, "source"]]
    if seats.empty:
        raise InputError("every move here is a bot's or a confederate's: there is nobody to score")
    source, notes = choose_source(seats, options.source, PLAYER)
    moves = moves[moves["source"] == source].sort_values(MOVE).reset_index(drop=True)

    if lost := int((moves.groupby(PLAYER)["round"].diff() - 1).sum()):
        notes.append(f"Rounds missing from players' histories, and so from memories: {lost:,}.")
    return moves, notes


def read_stated(tables: Sequence[Table]) -> pd.DataFrame:
    """What the files say about each network, beyond its moves. It may be nothing."""
    own = with_rows(tables, *NETWORKS) or _beside(with_rows(tables, published.INTERACTIONS))
    if not own:
        return pd.DataFrame(index=pd.Index([], name="network"))
    stated = pool(own, lambda table: NETWORKS[table.layout](table))
    require_agreement(stated, ["network"], list(stated.columns.drop("network")))
    return stated.drop_duplicates("network").set_index("network")


def _beside(tables: Sequence[Table]) -> list[Table]:
    files = [table.origin for table in tables if isinstance(table.origin, Path)]
    paths = {file.with_name(published.FLIPPING_FILE) for file in files}
    found = [read_table(path, [published.FLIPPING]) for path in paths if path.is_file()]
    return [table for table in found if table and len(table.cells)]
