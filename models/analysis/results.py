"""What an analysis finds, in a form that a terminal, a notebook, JSON and the report can show."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd

from models.analysis.style import Draw, Figure, styled_figure

WARNINGS = {
    "rehearsal": "Rehearsal data: scripted players, not people",
    "pilot": "Pilot data: not part of the study",
    "demo": "Demo data: not from a study",
}
MONEY = ["pay_each", "cost"]  # columns
FOLDED_FROM = 25  # rows
MAX_ROWS = 2000  # in HTML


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
    figures: dict[str, Draw] = field(default_factory=dict)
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

    def add_figure(self, name: str, draw: Draw, title: str, text: str) -> None:
        """`draw` is called only if the figure is wanted."""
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
        for column in table.filter(MONEY):
            table[column] = table[column].map("{:,.2f}".format)
        for column in table.select_dtypes("Int64"):
            table[column] = table[column].astype(object).where(table[column].notna(), "")
        return table

    def as_json(self) -> dict[str, Any]:
        tables = {name: table.to_dict("records") for name, table in self.tables.items()}
        return {"source": self.source, **self.summary, "notes": self.notes, "tables": tables}

    def opening_html(self) -> str:
        """The warning, the headline and the notes."""
        return "\n".join(
            [
                f'<p class="warning">{escape(self.warning)}</p>' if self.warning else "",
                f'<p class="headline">{escape(self.headline)}</p><ul>',
                *(f"<li>{escape(note)}</li>" for note in self.notes),
                "</ul>",
            ]
        )

    def table_html(self, name: str, too_long: str) -> str:
        """`too_long` says where to find a table that has too many rows to show."""
        table, text, html = self.readable(name), self.captions[name].text, ""
        if len(table) > MAX_ROWS:
            text = f"Its {len(table):,} rows are in {too_long}."
        else:
            with pd.option_context("display.max_colwidth", None):
                html = table.to_html(index=False, border=0, na_rep="", float_format="{:.3f}".format)
            kind = "scroll prose" if table.select_dtypes("number").empty else "scroll"
            html = f'<div class="{kind}" tabindex="0">{html}</div>'
            if len(table) >= FOLDED_FROM:
                html = f"<details><summary>Show {len(table)} rows</summary>{html}</details>"
        return f'<h2>{escape(self.heading(name))}</h2><p class="caption">{escape(text)}</p>{html}'

    def _repr_html_(self) -> str:
        """What a terminal shows. Figures are only named, since drawing them all is slow."""
        tables = "".join(self.table_html(name, f"results[{name!r}]") for name in self.printed)
        contents = "".join(f"<p>{escape(line)}</p>" for line in self._contents())
        html = f"<h1>{escape(self.title)}</h1>{self.opening_html()}{tables}{contents}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'  # a $ is only a $

    def _contents(self) -> list[str]:
        kinds = {"Tables": list(self.tables), "Figures": list(self.figures)}
        return [f"{kind}: {', '.join(names)}" for kind, names in kinds.items() if names]

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.title, self.warning, self.headline, *self._contents()]))


def _p_value(p: float) -> str:
    return "<0.0001" if p < 1e-4 else f"{p:.4f}"
