"""Reads our own tables of moves and of groups."""

import json

import pandas as pd

from models.analysis.name_game.moves import ROLES
from models.analysis.pooling import EXPORTED_SOURCES
from models.analysis.tables import Layout, Table
from models.names import normalise
from models.spreadsheet import restore

MOVES = Layout("name_game_moves.csv", ("partner_seat", "partner_role"))
GROUPS = Layout("name_game_groups.csv", ("trigger_round", "challenger"))
CUT_SHORT = ["", "nobody_left"]  # as end reasons


def read_moves(table: Table) -> pd.DataFrame:
    role = table.choices("role", ROLES)
    network, seat = _network(table), table.labels("seat")
    return pd.DataFrame(
        {
            "source": table.choices("source", EXPORTED_SOURCES),
            "network": network,
            "player": seat,
            "round": table.integers("round"),
            "order": table.integers("interaction"),
            "name": table.parse("name", read_name),
            "partner_name": table.parse("partner_name", read_name),
            "human": role == "human",
            "confederate": role == "confederate",
            "pushing": table.booleans("committed"),
            "partner": table.labels("partner_seat"),
            "partner_round": table.integers("partner_round"),
            "partner_human": table.choices("partner_role", ROLES) == "human",
        }
    )


def read_groups(table: Table) -> pd.DataFrame:
    """A treatment's name says its network too, since sessions may differ in that alone."""
    topology = table.codes("network")
    return pd.DataFrame(
        {
            "network": _network(table),
            "topology": topology,
            "treatment": topology + table.parse("treatment", _other_changes),
            "planned_rounds": table.integers("rounds"),
            "cut_short": table.optional_codes("end_reason").isin(CUT_SHORT),
        }
    )


def _other_changes(cell: str) -> str:
    changes = json.loads(cell or "{}")
    if not isinstance(changes, dict):
        raise ValueError("expected settings in JSON")
    return "".join(f", {name} {value}" for name, value in changes.items() if name != "network")


def _network(table: Table) -> pd.Series[str]:
    return table.codes("session") + "-" + table.labels("group")


def read_name(cell: str) -> str:
    """The export writes a name such as Na behind an apostrophe, so a bare NA is R's blank."""
    return "" if cell == "NA" else normalise(restore(cell))
