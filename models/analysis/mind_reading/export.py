"""Reads our own table of guesses."""

import pandas as pd

from models.analysis.pooling import identify
from models.analysis.tables import NO_VALUE, Layout, Table
from models.sequences import parse_sequence

LAYOUT = Layout("mind_reading_guesses.csv", ("guess", "sequence"))
COLORS = ("red", "blue")


def read(table: Table) -> pd.DataFrame:
    flags = table.parse("flags", lambda cell: cell.lower() not in NO_VALUE)
    guesses = identify(table).assign(
        condition=table.labels("condition"),
        sequence=table.integers("sequence"),
        signals=table.parse("signals", parse_sequence),
        round=table.integers("round"),
        on_target=table.choices("guess", COLORS) == table.choices("target", COLORS),
        inattentive=table.choices("attention", ("passed", "failed"), optional=True) == "failed",
        flagged=flags,
    )
    last = guesses["signals"].map(len) + 1
    table.require(guesses["round"].between(1, last), "the round is outside this row's signals")
    table.require(
        table.booleans("final") == (guesses["round"] == last),
        "final must be 1 in the round after the last signal, and 0 before it",
    )
    return guesses.assign(person=guesses["participant"])
