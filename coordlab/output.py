"""How every command prints: one JSON object for scripts, or tables for people."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.measure import Measurement
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    import pandas as pd

    from models.analysis.results import Results

UNLIMITED_WIDTH = 10_000


def print_json(obj: Mapping[str, Any]) -> None:
    print(json.dumps(_plain(obj), indent=2, allow_nan=False))


def print_table(table: "pd.DataFrame", title: str = "", *, decimals: int = 4) -> None:
    """Print the columns, without the index. Missing values are blank, and text is never markup."""
    from pandas.api.types import is_numeric_dtype

    view = Table(box=box.SIMPLE_HEAD)
    for name, dtype in table.dtypes.items():
        view.add_column(Text(str(name)), justify="right" if is_numeric_dtype(dtype) else "left")
    for row in table.astype(object).where(table.notna(), "").itertuples(index=False):
        view.add_row(*(Text(f"{x:.{decimals}f}" if isinstance(x, float) else str(x)) for x in row))

    # Long lines are better than figures cut short to fit a narrow terminal or a pipe.
    console = Console()
    needed = Measurement.get(console, console.options.update_width(UNLIMITED_WIDTH), view)
    console.width = max(console.width, needed.maximum)
    if title:
        console.print(Text(title, style="bold"))
    console.print(view)


def print_results(results: "Results", out: str | None = None) -> None:
    """`out` is the folder of the report, if one was written."""
    from models.analysis.report import PAGE

    for name in results.printed:
        print_table(results.readable(name), results.heading(name), decimals=3)
    print(*results.notes, "", *filter(None, [results.warning, results.headline]), sep="\n")
    if out is not None:
        print(f"Report: {Path(out) / PAGE}")


def working(label: str) -> AbstractContextManager[object]:
    """A moving bar, for work whose length is not known."""
    return progress_bar(label, None)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Yields `advance(steps=1)`. The bar shows only on a terminal, and goes when the work ends."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        yield partial(progress.advance, progress.add_task(label, total=total))


def _plain(value: Any) -> Any:
    """Turn NumPy's values into Python's, and NaN and infinity, which JSON lacks, into null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
