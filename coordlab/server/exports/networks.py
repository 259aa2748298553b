"""The edges of every network that was played on."""

from study.exports.table import GROUP, Column, Table

NETWORKS = Table(
    "networks",
    "an edge",
    ("name_game", "color_guess"),
    (
        GROUP,
        Column("game", "integer", "The colour game's number within the group. Otherwise empty."),
        Column("board", "integer", "The colour game's board. Otherwise empty."),
        Column("seat_a", "integer", "The lower seat."),
        Column("seat_b", "integer", "The higher seat."),
    ),
)
