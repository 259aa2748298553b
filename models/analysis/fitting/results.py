"""What a fit finds: a report, and the model as a file."""

from dataclasses import dataclass

from models.analysis.results import Results
from models.learners.fit_files import FitFile


@dataclass(repr=False)
class Fit(Results):
    model: FitFile | None = None  # None if the choices settle nothing
