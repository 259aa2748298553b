"""How close people come to the code, and to each other: the paper's Fig. 4A and Fig. S1."""

import numpy as np
import pandas as pd

from models.analysis.color_guess.arrays import (
    Array,
    held,
    latest,
    moments,
    proposed,
    right_positions,
)
from models.analysis.color_guess.clustering import by_player, share_over_time
from models.analysis.color_guess.export import BOARD, GAMES, GROUP
from models.analysis.color_guess.sample import Boards
from models.analysis.color_guess.significance import mann_whitney, student, wilcoxon


def scores(people: Boards) -> Array:
    """Right positions of each seat at each moment. Having no code yet scores 0."""
    return held(right_positions(people).sum(axis=1), latest(people))


def over_time(people: Boards) -> pd.DataFrame:
    curves = []
    for network, part in sorted(people.split("network")):
        curve = share_over_time("accuracy", part, right_positions(part)).drop(columns="positions")
        curve[["accuracy", "low", "high"]] *= part.seats["length"].max()
        curve.insert(0, "network", network)
        games, players = part.seats.groupby(BOARD).ngroups, part.seats["player"].nunique()
        curves.append(curve.assign(games=games, players=players))
    return pd.concat(curves)


def topology_tests(people: Boards) -> pd.DataFrame:
    """Mann-Whitney sets seats against seats. Wilcoxon pairs each player's two means.

    Neighbours are not independent, as those tests assume, so a t test compares whole games too.
    """
    right, seats = scores(people), people.seats
    sides = [(seats["network"] == network).to_numpy() for network in ("lattice", "random")]
    games = [by_player(side[:, None], seats["player"]) for side in sides]
    totals = [by_player(right * side[:, None], seats["player"]) for side in sides]
    both = (games[0] * games[1] > 0).ravel()
    means = [total[both] / count[both] for total, count in zip(totals, games, strict=True)]
    game = seats.groupby(BOARD).ngroup().to_numpy()
    by_side = [pd.DataFrame(right[side]).groupby(game[side]).mean().to_numpy() for side in sides]
    return pd.DataFrame(
        {
            "seconds": moments(people),
            "mann_whitney": mann_whitney(right[sides[0]], right[sides[1]]),
            "wilcoxon": wilcoxon(*means),
            "t_test_of_games": student(*by_side),
        }
    )


def summarise_tests(tests: pd.DataFrame) -> pd.DataFrame:
    p_values = tests.set_index("seconds")
    summary = pd.DataFrame({"p_value_at_end": p_values.iloc[-1], "mean_p_value": p_values.mean()})
    return summary.rename_axis("test").reset_index()


def by_game(people: Boards) -> pd.DataFrame:
    """Each game's end. Hamming distance is the mean over pairs of players who have a code."""
    last = latest(people)[:, -1]
    seats = people.seats.assign(submitted=last >= 0)
    measures = {"players": ("submitted", "size"), "submitted": ("submitted", "sum")}
    if people.has(GAMES):
        seats["right"] = scores(people)[:, -1]
        seats["solved"] = seats["right"] == seats["length"]
        measures |= {"accuracy": ("right", "mean"), "solved": ("solved", "mean")}
    games = seats.groupby([*GROUP, "game", "network"])
    table = games.agg(**measures)
    codes, game = proposed(people)[last] * (last >= 0)[:, None], games.ngroup()
    alike = sum(by_player(codes == letter, game) ** 2 for letter in np.unique(codes[codes > 0]))
    count = table["submitted"].where(table["submitted"] > 1)
    unlike = count**2 * codes.shape[1] - np.sum(alike, axis=1)
    return table.assign(hamming=unlike / (count * (count - 1))).reset_index()
