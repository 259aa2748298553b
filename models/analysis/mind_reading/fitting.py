"""Guesses as moves in a name game with two names, where each person is a network of their own."""

from collections.abc import Sequence

import pandas as pd

from models.analysis.fitting.results import Fit
from models.analysis.mind_reading.analysis import CREDIT
from models.analysis.mind_reading.reading import read_guesses
from models.analysis.name_game.moves import BLANK
from models.analysis.options import Options
from models.analysis.pooling import PERSON, choose_source
from models.analysis.tables import Table


def fit(tables: Sequence[Table], options: Options) -> Fit:
    from models.analysis.fitting.names import Sample, fit_names  # which loads numba

    guesses = read_guesses(tables)
    source, notes = choose_source(guesses, options.source)
    notes.append("Every guess counts alike, though people may give a final answer differently.")
    notes += [CREDIT] * (source == "published")
    moves = _as_moves(guesses[guesses["source"] == source])
    return fit_names(Sample(moves, "people", "tp", notes, names=2), options)


def _as_moves(guesses: pd.DataFrame) -> pd.DataFrame:
    """A round whose guess is missing still had its signal. People are numbered, to hide IDs."""
    games = guesses.drop_duplicates(PERSON)[[*PERSON, "source", "person", "signals"]]
    games = games.assign(network=pd.factorize(games["person"])[0] + 1, player=range(len(games)))
    moves = games.assign(partner_name=games["signals"].map(lambda signals: [*signals, BLANK]))
    moves = moves.explode("partner_name", ignore_index=True)
    moves["round"] = moves.groupby("player").cumcount() + 1
    moves = moves.merge(guesses[[*PERSON, "round", "on_target"]], how="left")
    return moves.assign(
        name=moves["on_target"].map({True: "R", False: "B"}).fillna(BLANK), human=True
    )
