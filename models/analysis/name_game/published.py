"""Reads the name-game files of github.com/scaplan/name-game: interactions, and trials."""

import pandas as pd

from models.analysis.name_game.moves import BLANK, infer_pushing
from models.analysis.tables import Layout, Table
from models.names import normalise

INTERACTIONS = Layout("the published name-game file", ("agent_a_output", "agent_b_output"))
FLIPPING = Layout("the published table of flips", ("max_flip", "round_confed_activate"))
FLIPPING_FILE = "Empirical-CBBB2018-Flipping.tsv"
TIPPING_STUDY = "CBBB2018-"


def read_moves(table: Table) -> pd.DataFrame:
    network = table.parse("expid", str.upper)
    table.require(network != "", "the column expid is empty")
    a, b = (_side(table, letter) for letter in "ab")
    moves = pd.concat(
        own.assign(
            source="published",
            network=network,
            order=table.integers("localrownum"),
            partner=other["player"],
            partner_round=other["round"],
            partner_name=other["name"],
            partner_human=other["human"],
        )
        for own, other in [(a, b), (b, a)]
    )
    return infer_pushing(moves)


def read_flipping(table: Table) -> pd.DataFrame:
    """The authors' own summary of each tipping trial."""
    for column in ("cm", "max_flip"):
        table.require(table.numbers(column).between(0, 1), f"{column} must be a share from 0 to 1")
    return pd.DataFrame(
        {
            "network": TIPPING_STUDY + table.labels("instance_id"),
            "trigger_round": table.integers("round_confed_activate"),
            "published_seats": table.integers("n"),
            "published_share": table.numbers("cm"),
            "published_flipped": table.booleans("flip"),
            "published_peak": table.numbers("max_flip"),
            "published_peak_round": table.integers("flip_round"),
        }
    )


def _side(table: Table, letter: str) -> pd.DataFrame:
    confederate = table.booleans(f"agent_{letter}_isconfed")
    player = table.optional_codes(f"agent_{letter}_id")
    moves = pd.DataFrame(
        {
            "player": player.replace("", "unknown"),
            "round": table.integers(f"agent_{letter}_roundnum"),
            "name": table.parse(f"agent_{letter}_output", normalise).replace("na", BLANK),
            "human": ~confederate,
            "confederate": confederate,
        }
    )
    # Two published rows lack an id. They hold no answer, and so belong in nobody's history.
    table.require((player != "") | (moves["name"] == BLANK), f"agent_{letter}_id is empty")
    return moves
