"""The table that every reader makes: a row for one seat's side of an interaction.

source                         live, demo, rehearsal, published or external
network, player, round         its place; each player counts their own rounds
order                          of play within the network, as far as the file says
name, partner_name             BLANK for no answer
human                          only these rows are ever scored
confederate, pushing           pushing is saying the confederates' name, after the trigger
partner                        empty where the file does not say
partner_round, partner_human
"""

import pandas as pd

BLANK = ""
PLAYER = ["network", "player"]
MOVE = [*PLAYER, "round"]
ROLES = ("human", "bot", "confederate")


def people(moves: pd.DataFrame, blanks: str = "skip") -> pd.DataFrame:
    """The choices that count as people's."""
    return moves[moves["human"] & ((moves["name"] != BLANK) | (blanks == "name"))]


def infer_pushing(moves: pd.DataFrame) -> pd.DataFrame:
    """Where a file does not name the confederates' cause, it is what most of them said last."""
    said = moves[moves["confederate"] & (moves["name"] != BLANK)].sort_values("round")
    last = said.drop_duplicates(PLAYER, keep="last")
    cause = last.groupby("network")["name"].agg(lambda names: names.mode()[0]).to_dict()
    pushed = moves["name"].to_numpy() == moves["network"].map(cause).to_numpy()
    return moves.assign(pushing=moves["confederate"] & pushed)
