"""One look for all figures. A series has its own marker and dashes, as well as its colour."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
}

# Okabe and Ito's colours, which stay distinct under colour blindness.
_SERIES = [
    ("#0072b2", "s", "-"),
    ("#d55e00", "^", "--"),
    ("#009e73", "D", "-."),
    ("#cc79a7", "v", ":"),
    ("#e69f00", "P", (0, (6, 2))),
    ("#56b4e9", "X", (0, (4, 1, 1, 1, 1, 1))),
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


def series(index: int) -> dict[str, Any]:
    color, marker, linestyle = _SERIES[index % len(_SERIES)]
    return {"color": color, "marker": marker, "linestyle": linestyle}


def styled_figure(draw: Callable[[Figure], None], title: str, warning: str = "") -> Figure:
    """The warning is part of the title, so that it goes wherever the figure is pasted."""
    from matplotlib import rc_context  # slow to load, and most comparisons draw nothing
    from matplotlib.figure import Figure

    with rc_context(_SETTINGS):
        figure = Figure(layout="constrained")
        draw(figure)
        figure.suptitle(f"{title}\n{warning}".strip(), fontsize=15, fontweight="bold")
    return figure
