"""Each rule in people's place, on their networks, clues and timing: the paper's Fig. 7."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from models.analysis.color_guess.arrays import held, latest, moments
from models.analysis.color_guess.export import BOARD
from models.analysis.color_guess.sample import Boards
from models.colors.rules import ColorRule
from models.simulation.color_boards import Board, play

LEAST_RUNS = 50  # of each game, as in the paper
RUNS_IN_ALL = 2_000  # for each rule, shared among the games


def runs_per_game(sample: Boards) -> int:
    return max(LEAST_RUNS, RUNS_IN_ALL // sample.seats.groupby(BOARD).ngroups)


def rerun(
    sample: Boards, counted: pd.Series[bool], rules: Sequence[ColorRule], seed: int
) -> pd.DataFrame:
    """Mean right positions of the `counted` seats, by network and moment, under each rule.

    Everyone's first guess is the recorded one, and each later proposal is the rule's.
    """
    rng, runs = np.random.default_rng(abs(seed)), runs_per_game(sample)
    seats, proposals = sample.seats, sample.proposals
    at, seconds = proposals["at"].to_numpy(), proposals["seconds"].to_numpy()
    neighbors = sample.links.groupby("at")["to"].agg(list).to_dict()
    first = proposals.groupby("at")["code"].first().reindex(seats.index).fillna(seats["secret"])
    right = np.zeros((len(rules), len(proposals)))
    for _, game in seats.groupby(BOARD):
        start, colors, secret = game.index[0], *game[["colors", "secret"]].iloc[0]
        linked = [[other - start for other in neighbors.get(seat, [])] for seat in game.index]
        board = Board(linked, colors, secret, game["clue"].tolist())
        turns = np.arange(*at.searchsorted([start, start + len(game)]))
        turns = turns[seconds[turns].argsort(kind="stable")]
        movers = np.tile(at[turns] - start, (runs, 1))
        guesses = board.numbered(first[game.index].tolist())
        for index, rule in enumerate(rules):
            codes = np.tile(guesses, (runs, 1, 1))
            right[index, turns] = play(board, rule, codes, movers, rng, submitted=False).mean(0)

    rows, curves = latest(sample), []
    for network, part in seats[counted].groupby("network"):
        means = {
            rule.model: held(scores, rows[part.index]).mean(axis=0)
            for rule, scores in zip(rules, right, strict=True)
        }
        curves.append(pd.DataFrame({"network": network, "seconds": moments(sample), **means}))
    return pd.concat(curves)
