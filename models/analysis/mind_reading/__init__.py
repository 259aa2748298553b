"""The mind-reading game's analysis."""

from models.analysis.mind_reading.analysis import analyse
from models.analysis.mind_reading.fitting import fit
from models.analysis.mind_reading.reading import LAYOUTS

__all__ = ["LAYOUTS", "analyse", "fit"]
