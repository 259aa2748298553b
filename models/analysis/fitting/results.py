"""What a fit finds: a report, and the model as a file."""

from dataclasses import dataclass

import pandas as pd

from models.analysis.results import Results
from models.learners.fit_files import FitFile


@dataclass(repr=False)
class Fit(Results):
    model: FitFile | None = None  # None if the choices settle nothing

    def add_parameters(self, table: pd.DataFrame, unit: str) -> None:
        """The table has a `parameter`, its `estimate`, and an interval from `low` to `high`."""
        ends = table.set_index("parameter")[["estimate", "low", "high"]]
        self.summary["parameters"] = ends.to_dict("index")
        text = f"By maximum likelihood. The 95% intervals treat {unit} as the observations."
        self.add_table("parameters", table, "Parameters", text)
