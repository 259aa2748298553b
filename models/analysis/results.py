"""What an analysis finds, in a form that the terminal, JSON and the report can all show."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from models.analysis.style import styled_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WARNINGS = {
    "rehearsal": "Rehearsal data: scripted players, not people",
    "pilot": "Pilot data: not part of the study",
    "demo": "Demo data: not from a study",
}


@dataclass(frozen=True)
class Caption:
    title: str
    text: str  # how to read it


@dataclass(repr=False)
class Results:
    """Tables are DataFrames. Everything that leaves here says which source it came from."""

    title: str
    source: str
    headline: str
    summary: dict[str, Any]
    notes: list[str]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    figures: dict[str, Callable[[Figure], None]] = field(default_factory=dict)
    captions: dict[str, Caption] = field(default_factory=dict)
    printed: list[str] = field(default_factory=list)  # the tables that a terminal shows

    @property
    def warning(self) -> str:
        return WARNINGS.get(self.source, "")

    def add_table(
        self, name: str, table: pd.DataFrame, title: str, text: str, *, printed: bool = True
    ) -> None:
        self.tables[name] = table.reset_index(drop=True).assign(source=self.source)
        self.captions[name] = Caption(title, text)
        if printed:
            self.printed.append(name)

    def add_figure(self, name: str, draw: Callable[[Figure], None], title: str, text: str) -> None:
        """`draw` fills an empty figure, and is called only if the figure is wanted."""
        self.figures[name] = draw
        self.captions[name] = Caption(title, text)

    def add_section(self, name: str, title: str, *paragraphs: str) -> None:
        """A heading over what is added next, and any text. A new line starts a paragraph."""
        self.captions[name] = Caption(title, "\n".join(paragraphs))

    def figure(self, name: str) -> Figure:
        return styled_figure(self.figures[name], self.captions[name].title, self.warning)

    def heading(self, name: str) -> str:
        return self.captions[name].title + (f" ({self.source} data)" if self.warning else "")

    def readable(self, name: str) -> pd.DataFrame:
        """A table to show under its heading, with no P value rounded to zero."""
        table = self.tables[name].drop(columns="source")
        for column in table.filter(like="p_value"):
            table[column] = table[column].map(_p_value, na_action="ignore")
        for column in table.select_dtypes("Int64"):
            table[column] = table[column].astype(object).where(table[column].notna(), "")
        return table

    def as_json(self) -> dict[str, Any]:
        tables = {name: table.to_dict("records") for name, table in self.tables.items()}
        return {"source": self.source, **self.summary, "notes": self.notes, "tables": tables}

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def __repr__(self) -> str:
        lines = [self.title, self.warning, self.headline, f"Tables: {', '.join(self.tables)}"]
        return "\n".join(filter(None, lines))


def _p_value(p: float) -> str:
    return "<0.0001" if p < 1e-4 else f"{p:.4f}"
