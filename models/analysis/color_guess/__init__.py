"""The colour game's analysis."""

from models.analysis.color_guess.analysis import analyse
from models.analysis.color_guess.export import LAYOUTS
from models.analysis.color_guess.fit_report import fit_colors as fit

__all__ = ["LAYOUTS", "analyse", "fit"]
