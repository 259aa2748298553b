"""The edges of every network that was played on."""

from collections.abc import Callable, Iterable

from study.exports import color_guess, name_game
from study.exports.history import History
from study.exports.table import GROUP, Column, Row, Table

EDGES: dict[str, Callable[[History], Iterable[Row]]] = {
    "name_game": name_game.edges,
    "color_guess": color_guess.edges,
}

NETWORKS = Table(
    "networks",
    "an edge",
    tuple(EDGES),
    (
        GROUP,
        Column("game", "integer", "The colour game's number within the group. Otherwise empty."),
        Column("board", "integer", "The colour game's board. Otherwise empty."),
        Column("seat_a", "integer", "The lower seat."),
        Column("seat_b", "integer", "The higher seat."),
    ),
    lambda history: EDGES[history.opened.game](history),
)
