"""The colour game's analysis."""

from models.analysis.color_guess.analysis import analyse
from models.analysis.color_guess.export import LAYOUTS

__all__ = ["LAYOUTS", "analyse"]
