"""Reads each of the colour game's four tables, and checks what can be checked row by row."""

import math
import re

import pandas as pd

from models.analysis.pooling import EXPORTED_SOURCES
from models.analysis.tables import NO_VALUE, Layout, Table
from models.colors.clues import UNKNOWN
from models.spreadsheet import restore

PROPOSALS = Layout("color_guess_proposals.csv", ("proposal", "code"))
GAMES = Layout("color_guess_games.csv", ("colors", "board"))
CLUES = Layout("color_guess_clues.csv", ("clue", "seat"))
NETWORKS = Layout("networks.csv", ("seat_a", "seat_b"), shared=True)
LAYOUTS = (PROPOSALS, GAMES, CLUES, NETWORKS)

GROUP = ["session", "group"]
BOARD = [*GROUP, "game", "board"]
SEAT = [*BOARD, "seat"]
KINDS = ("lattice", "random", "automata")
ROLES = ("human", "bot", "automaton")


def read_proposals(table: Table) -> pd.DataFrame:
    rows = _seat(table).assign(
        network=table.choices("network", KINDS),
        proposal=table.integers("proposal"),
        seconds=table.numbers("seconds"),
        code=table.parse("code", _code),
        seen=table.parse("neighbor_codes", _seen),
    )
    table.require(rows["seconds"] >= 0, "seconds must be a number, 0 or more")
    revised = rows["proposal"] > 1
    if revised.any() and not table.text("neighbor_codes").any():
        table.require(~revised, "neighbor_codes is empty, here and in every other row")
    width = rows["seen"].str.find(" ")
    table.require(
        (width < 0) | (width == rows["code"].str.len()),
        "neighbor_codes must be as long as the code",
    )
    return rows


def read_games(table: Table) -> pd.DataFrame:
    rows = _board(table).assign(
        network=table.choices("network", KINDS),
        colors=table.parse("colors", lambda cell: "".join(sorted(set(_code(cell))))),
        secret=table.parse("code", _code),
        duration=table.numbers("duration"),
        completed=table.booleans("completed"),
    )
    table.require(rows["duration"] > 0, "duration must be a number above 0")
    return rows


def read_clues(table: Table) -> pd.DataFrame:
    return _seat(table).assign(
        clue=table.parse("clue", _clue),
        conflicting=table.booleans("conflicting"),
        scored=table.numbers("points").notna(),
        left=table.numbers("left_seconds").fillna(math.inf),
    )


def read_networks(table: Table) -> pd.DataFrame:
    """The name game shares this table, and leaves `game` empty."""
    table = table.only(table.numbers("game").notna())
    return _board(table).assign(seat_a=table.integers("seat_a"), seat_b=table.integers("seat_b"))


def _board(table: Table) -> pd.DataFrame:
    numbers = {name: table.integers(name) for name in BOARD[1:]}
    source = table.choices("source", EXPORTED_SOURCES)
    return pd.DataFrame({"session": table.codes("session"), **numbers, "source": source})


def _seat(table: Table) -> pd.DataFrame:
    role = table.choices("role", ROLES)
    participant = table.optional_codes("participant")
    table.require((role != "human") | (participant != ""), "a human's participant cannot be empty")
    return _board(table).assign(seat=table.integers("seat"), role=role, participant=participant)


def _code(cell: str) -> str:
    if not re.fullmatch("[A-Za-z]+", code := restore(cell)):
        raise ValueError("expected colour letters, such as RBYRB")
    return code.upper()


def _clue(cell: str) -> str:
    if not re.fullmatch("[A-Za-z.]+", clue := restore(cell)):
        raise ValueError("expected colour letters and dots, such as ..R.B")
    return clue.upper()


def _seen(cell: str) -> str:
    """The codes of the neighbours who had submitted, each followed by a space."""
    if cell.lower() in NO_VALUE:
        return ""
    codes = [code for code in restore(cell).upper().split() if code.strip(UNKNOWN)]
    if codes and (len(set(map(len, codes))) > 1 or not re.fullmatch("[A-Z]+", "".join(codes))):
        raise ValueError("expected codes of one length, or dots, with spaces between them")
    return "".join(f"{code} " for code in codes)
