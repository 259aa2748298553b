"""Reads the data/MR folder of github.com/scaplan/name-game: a row per person, a file per length."""

import re
from pathlib import Path

import pandas as pd

from models.analysis.tables import Layout, Table, read_grid
from models.errors import InputError
from models.sequences import PUBLISHED

LAYOUT = Layout("the published mind-reading files", ("final_categorical", "r1_pred"))
BLUE, RED = "1", "2"  # in the answers; in input/, 1 is red
ATTENTIVE = "11"
PUBLISHED_FILES = {
    "v4_FINAL_TP_16round_5_8_clean": "16",
    "v4_FINAL_TP_18round_6_9_clean": "18",
    "v4_FINAL_TP_20round_6_10_clean": "20",
    "v4_FINAL_TP_24round_7_12_clean": "24",
}
_GUESS = re.compile(r"r(\d+)_(?:pred|v1)")


def read(table: Table) -> pd.DataFrame:
    person = table.codes("prolificid")
    columns = _guess_columns(table)
    rounds = len(columns)
    scripts = _scripts(table, rounds)
    version = table.choices("version", scripts)
    people = pd.DataFrame(
        {
            "source": "published",
            # Someone who came back under another sequence played a second game.
            "session": f"{rounds}-" + version,
            "participant": person,
            "person": person,
            "condition": str(rounds),
            "sequence": version.astype(int),
            "signals": version.map(scripts),
            "inattentive": table.parse("attention_check", lambda cell: not _attentive(cell)),
            "flagged": False,
        }
    )
    return pd.concat(
        people.assign(round=number, on_target=table.choices(column, (BLUE, RED)) == RED)
        for number, column in enumerate([*columns, "final_categorical"], 1)
    )


def _attentive(cell: str) -> bool:
    return bool(re.fullmatch(rf"{ATTENTIVE}([.,]0+)?", cell))


def _guess_columns(table: Table) -> list[str]:
    found = sorted((int(m[1]), m[0]) for m in map(_GUESS.fullmatch, table.cells.columns) if m)
    counter = table.integers("round")  # the survey's own, one past the last round
    table.require(counter == counter.iloc[0], "the column round differs from the first row's")
    rounds = int(counter.iloc[0]) - 1
    if len(found) != rounds or any(number != n for n, (number, _) in enumerate(found, 1)):
        raise InputError(f"{table.origin} needs one column for each of r1_pred to r{rounds}_pred")
    return [column for _, column in found]


def _scripts(table: Table, rounds: int) -> dict[str, str]:
    """Each version's signals. Only a file that has its published name may do without input/."""
    folder = table.origin.parent / "input" if isinstance(table.origin, Path) else None
    files = sorted(folder.glob(f"{rounds}_*.csv")) if folder else []
    if not files and PUBLISHED_FILES.get(table.name) == str(rounds):
        return {str(n): signals for n, signals in enumerate(PUBLISHED[str(rounds)], 1)}
    if not folder:
        raise InputError(f"{table.name} does not say which signals were shown; give its file")
    if len(files) != 1:
        raise InputError(
            f"{table.origin} does not say which signals were shown: "
            f"{folder} needs exactly one file named {rounds}_*.csv, and has {len(files)}"
        )
    grid = read_grid(files[0])
    if len(grid.cells) != rounds:
        raise InputError(f"{files[0]} needs {rounds} rows and no header, not {len(grid.cells)}")
    return {
        version: "".join(grid.choices(version, ("0", "1")).map({"0": "B", "1": "R"}))
        for version in grid.cells.columns
    }
