"""Reads any lab's table that has a row per player and round, given what its columns are called."""

from collections.abc import Collection, Mapping
from functools import partial

import pandas as pd

from models.analysis.name_game.moves import BLANK, ROLES, infer_pushing
from models.analysis.tables import NO_VALUE, Layout, Table, column_name
from models.errors import InputError, did_you_mean
from models.names import normalise

REQUIRED = ("player", "round", "name", "partner_name")
OPTIONAL = ("group", "partner", "role", "treatment")


def mapped_layout(columns: Mapping[str, str]) -> Layout:
    for key in columns:
        if key not in REQUIRED + OPTIONAL:
            raise InputError(f"--columns has no {key!r}; {did_you_mean(key, REQUIRED + OPTIONAL)}")
    if absent := [key for key in REQUIRED if key not in columns]:
        raise InputError(f"--columns also needs {' and '.join(absent)}")
    headings = [column_name(heading) for heading in columns.values()]
    if len(set(headings)) < len(headings):
        raise InputError("--columns uses one column for two things")
    return Layout("--columns", tuple(column_name(columns[key]) for key in ("player", "round")))


def read_moves(
    table: Table, columns: Mapping[str, str], missing: Collection[str] | None
) -> pd.DataFrame:
    """Each file is a network, or several if a column says which."""
    column = {key: column_name(heading) for key, heading in columns.items()}
    name = partial(_name, None if missing is None else set(map(normalise, missing)))
    moves = pd.DataFrame(
        {
            "source": "external",
            "network": table.name,
            "player": table.codes(column["player"]),
            "round": table.integers(column["round"]),
            "name": table.parse(column["name"], name),
            "partner_name": table.parse(column["partner_name"], name),
            "partner": table.optional_codes(column["partner"]) if "partner" in column else "",
            "role": table.choices(column["role"], ROLES) if "role" in column else "human",
        }
    )
    if "group" in column:
        moves["network"] += "-" + table.labels(column["group"])
    if "treatment" in column:
        moves["treatment"] = table.labels(column["treatment"])
        agreed = moves.groupby("network")["treatment"].transform("first") == moves["treatment"]
        table.require(agreed, "a network has two treatments; name its column with group=HEADING")
    role = moves.pop("role")
    scripted = moves.loc[role != "human", ["network", "player"]]
    met = pd.MultiIndex.from_frame(moves[["network", "partner"]])
    moves = moves.assign(
        human=role == "human",
        confederate=role == "confederate",
        order=moves["round"],
        partner_round=moves["round"],
        partner_human=~met.isin(pd.MultiIndex.from_frame(scripted)),
    )
    return infer_pushing(moves)


def _name(missing: set[str] | None, cell: str) -> str:
    name = normalise(cell)
    if missing is None and name != BLANK and name in NO_VALUE:
        raise ValueError(
            f"that could be a name or no answer; add --missing {cell}, or --missing '' if a name"
        )
    return BLANK if name in (missing or ()) else name
