"""From runs to estimates, and from a sweep over confederates to the tipping point."""

import math
from collections.abc import Sequence
from itertools import pairwise

from models.simulation.name_game.outcomes import NEVER, Runs
from models.simulation.sweep import Row, estimate, groups
from models.simulation.uncertainty import mean_of, share_of

TIPPED = 0.5


def summarize(runs: Runs) -> Row:
    converged = runs.converged_round != NEVER
    return {
        **share_of("converged", converged),
        **mean_of("mean_round", runs.converged_round[converged], least=1),
        **mean_of("leading_share", runs.leading_share, most=1),
        **mean_of("adoption", runs.adoption, most=1),
        **share_of("flipped", runs.adoption > TIPPED),
    }


def tipping_points(rows: Sequence[Row], by: Sequence[str]) -> list[Row]:
    """Where mean adoption first reaches a half, for each combination of the other settings."""
    points = []
    for key, group in groups(rows, by).items():
        ordered = sorted(group, key=lambda row: row["confederates"])
        ends = ("adoption", "adoption_high", "adoption_low")  # more adoption tips sooner
        enough = next((row["confederates"] for row in ordered if row["adoption"] >= TIPPED), None)
        points.append(
            {
                **dict(zip(by, key, strict=True)),
                "fewest_confederates": enough,
                **estimate("tipping_share", *(_crossing(ordered, column) for column in ends)),
            }
        )
    return points


def _crossing(rows: Sequence[Row], column: str) -> float:
    """The share on the straight line between the rows either side. NaN if there are not two."""
    for below, above in pairwise(rows):
        if below[column] >= TIPPED:
            break
        if above[column] >= TIPPED:
            part = (TIPPED - below[column]) / (above[column] - below[column])
            low, high = below["realised_share"], above["realised_share"]
            return float(low + part * (high - low))
    return math.nan
