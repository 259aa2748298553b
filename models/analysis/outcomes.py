"""How each visit ended, from the export's table of participants."""

from collections.abc import Sequence

import pandas as pd

from models.analysis.pooling import PERSON, identify, pool
from models.analysis.tables import Layout, Table

PARTICIPANTS = Layout("participants.csv", ("participant", "outcome"))
# From least to most advanced, so that the later of two downloads wins.
OUTCOMES = ("in_progress", "no_consent", "not_seated", "interrupted", "dropped", "finished")


def count_outcomes(tables: Sequence[Table], game: str, source: str) -> pd.DataFrame:
    people = pool(tables, _read)
    people = people[(people["game"] == game) & (people["source"] == source)]
    counts = people.groupby(PERSON)["stage"].max().value_counts().sort_index(ascending=False)
    return pd.DataFrame(
        {"outcome": [OUTCOMES[stage] for stage in counts.index], "participants": counts.to_numpy()}
    )


def _read(table: Table) -> pd.DataFrame:
    stage = table.choices("outcome", OUTCOMES).map(OUTCOMES.index)
    return identify(table).assign(game=table.codes("game"), stage=stage)
