"""Turns any mix of mind-reading files into one table of guesses."""

from collections.abc import Sequence

import pandas as pd

from models.analysis.mind_reading import export, published
from models.analysis.pooling import PERSON, pool, require_agreement
from models.analysis.tables import Table

READERS = {export.LAYOUT: export.read, published.LAYOUT: published.read}
LAYOUTS = tuple(READERS)
CELL = ["condition", "sequence", "signals"]  # two sessions may number different signals alike


def read_guesses(tables: Sequence[Table]) -> pd.DataFrame:
    """A row per guess, each once. A mark from any download holds for all of a person's rows."""
    guesses = pool(tables, lambda table: READERS[table.layout](table))
    require_agreement(guesses, PERSON, ["source", *CELL])
    require_agreement(guesses, [*PERSON, "round"], ["on_target"])
    marks = ["inattentive", "flagged"]
    guesses[marks] = guesses.groupby(PERSON)[marks].transform("any")
    return guesses.drop_duplicates([*PERSON, "round"]).reset_index(drop=True)


def final_answers(guesses: pd.DataFrame) -> pd.DataFrame:
    """A row per game that was played to the end."""
    answers = guesses[guesses["round"] > guesses["signals"].map(len)]
    return answers.assign(repeat=answers.duplicated("person", keep=False))
