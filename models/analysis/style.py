"""One look for all figures. A series has its own marker and dashes, as well as its colour."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure

# Named without being imported: matplotlib is slow to load, and most comparisons draw nothing.
type Axes = matplotlib.axes.Axes
type Figure = matplotlib.figure.Figure
type Draw = Callable[[Figure], None]  # fills an empty figure

INK = "#1c2330"
SHADE = "#eceef2"
OBSERVED: dict[str, Any] = {"color": INK, "marker": "o", "linestyle": "-"}
LABELS = {
    "tp": "Tolerance principle",
    "two_thirds": "Two thirds",
    "optimize": "Optimize",
    "luce": "Luce",
    "imitate": "Imitate",
    "repeat_own": "Repeat own name",
    "fitted": "Fitted",
}

# Okabe and Ito's colours, which stay distinct under colour blindness.
_SERIES = [
    ("#0072b2", "s", "-"),
    ("#d55e00", "^", "--"),
    ("#009e73", "D", "-."),
    ("#cc79a7", "v", ":"),
    ("#e69f00", "P", (0, (6, 2))),
    ("#56b4e9", "X", (0, (4, 1, 1, 1, 1, 1))),
    ("#6b4c9a", "*", (0, (1, 1))),
]

_SETTINGS: Any = {
    "font.size": 12,
    "text.color": INK,
    "text.parse_math": False,  # a $ in someone's label is only a $
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#dcdfe5",
    "legend.frameon": False,
}


def series(index: int, **changes: Any) -> dict[str, Any]:
    laps, place = divmod(index, len(_SERIES))  # a colour comes round again with another marker
    color, (_, marker, linestyle) = _SERIES[place][0], _SERIES[(place + laps) % len(_SERIES)]
    return {"color": color, "marker": marker, "linestyle": linestyle} | changes


def look(model: str, models: Iterable[str] = (), **changes: Any) -> dict[str, Any]:
    """A model keeps its colour and marker in every figure."""
    known = list(dict.fromkeys([*LABELS, *models]))
    return series(known.index(model), label=LABELS.get(model, model)) | changes


def panels(figure: Figure, size: tuple[float, float], count: int = 1, **shared: Any) -> list[Axes]:
    """Size the figure, in inches, and fill it with a row of panels."""
    figure.set_size_inches(size)
    return list(figure.subplots(1, count, squeeze=False, **shared).flat)


def legend(figure: Figure, axes: Axes, **changes: Any) -> None:
    """One panel's legend, for the whole figure."""
    layout: dict[str, Any] = {"loc": "outside lower center", "ncols": 7, "columnspacing": 1}
    figure.legend(*axes.get_legend_handles_labels(), **layout | changes)


def styled_figure(draw: Draw, title: str, warning: str = "") -> Figure:
    """The warning is part of the title, so that it goes wherever the figure is pasted."""
    import matplotlib.figure

    with matplotlib.rc_context(_SETTINGS):
        figure = matplotlib.figure.Figure(layout="constrained")
        draw(figure)
        figure.suptitle(f"{title}\n{warning}".strip(), fontsize=15, fontweight="bold")
    return figure
