"""The name game's analysis."""

from collections.abc import Sequence

from models.analysis.fitting.results import Fit
from models.analysis.name_game.long_table import mapped_layout
from models.analysis.name_game.reading import LAYOUTS, read_moves
from models.analysis.options import Options
from models.analysis.results import Results
from models.analysis.tables import Table

__all__ = ["LAYOUTS", "analyse", "fit", "mapped_layout"]


def analyse(tables: Sequence[Table], options: Options) -> Results:
    # Imported late: replay loads numba, which the other games' comparisons do without.
    from models.analysis.name_game.analysis import present
    from models.analysis.name_game.trials import Trials

    return present(Trials(tables, options))


def fit(tables: Sequence[Table], options: Options) -> Fit:
    from models.analysis.fitting.names import Sample, fit_names
    from models.analysis.name_game.analysis import CREDIT

    moves, notes = read_moves(tables, options)
    notes += [CREDIT] * (moves["source"].iloc[0] == "published")
    return fit_names(Sample(moves, "networks", "fitted", notes), options)
