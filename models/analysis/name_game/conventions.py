"""What happened in each network: which names spread, when people agreed, and whether they flipped.

Free-running games have no common round, so round r is each person's own r-th interaction. A round
counts only if at least half of the network's people answered in it.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from models.analysis.name_game.moves import BLANK, PLAYER, people

DISSENTERS = 2  # that a convention tolerates, as in the paper's simulations
SPARSE = 0.6  # of the partners that full mixing would have given
CLUSTERED = 0.35  # of a seat's pairs of neighbours: a ring lattice joins half, a random graph few


def name_shares(moves: pd.DataFrame) -> pd.DataFrame:
    """A row per network, round and name."""
    answers = people(moves)
    shares = answers.groupby(["network", "round", "name"]).size().rename("said").reset_index()
    shares["answers"] = shares.groupby(["network", "round"])["said"].transform("sum")
    present = answers.groupby("network")["player"].nunique()
    shares = shares[2 * shares["answers"] >= shares["network"].map(present)]
    return shares.assign(share=shares["said"] / shares["answers"])


def convergence(moves: pd.DataFrame, shares: pd.DataFrame) -> pd.DataFrame:
    """A row per network and round: the leading name, and how often people matched their partner."""
    key = ["network", "round"]
    answers = people(moves)
    answers = answers[answers["partner_name"] != BLANK]
    matched = (answers["name"] == answers["partner_name"]).groupby([answers[k] for k in key]).mean()
    leaders = shares.loc[shares.groupby(key)["said"].idxmax()]
    curves = leaders.join(shares.groupby(key).size().rename("names"), on=key)
    curves = curves.join(matched.rename("matched"), on=key)
    others = curves["answers"] - curves["said"]
    curves["agreed"] = (others <= DISSENTERS) & (curves["said"] > np.maximum(others, DISSENTERS))
    return curves.rename(columns={"name": "leader", "share": "leader_share"}).drop(columns="said")


def networks(moves: pd.DataFrame, curves: pd.DataFrame, stated: pd.DataFrame) -> pd.DataFrame:
    """A row per network. Agreement counts only before any confederate's trigger."""
    seats = moves.groupby(PLAYER)[["human", "confederate"]].any()
    table = seats.groupby("network").agg(
        seats=("human", "size"), people=("human", "sum"), confederates=("confederate", "sum")
    )
    table["mixing"] = _mixing(moves, table["seats"], stated)
    table["treatment"] = _treatments(moves, table["mixing"], stated)
    table["rounds"] = curves.groupby("network")["round"].max()
    table["peak_share"] = curves.groupby("network")["leader_share"].max()
    table["trigger_round"] = _triggers(moves, stated)
    trigger = curves["network"].map(table["trigger_round"]).astype(float)
    first = curves[curves["agreed"] & ~(curves["round"] > trigger)].groupby("network").first()
    table["converged_round"] = first["round"]
    table["convention"] = first["leader"]
    return table.astype(dict.fromkeys(["rounds", "trigger_round", "converged_round"], "Int64"))


def flipping(moves: pd.DataFrame, summary: pd.DataFrame, stated: pd.DataFrame) -> pd.DataFrame:
    """A row per network whose confederates pushed a name, and its share of the closing answers.

    Those are one round's worth, in order of play: a late flip reaches people in different rounds.
    """
    pushed = moves[moves["pushing"] & (moves["name"] != BLANK)]
    table = summary[["seats", "confederates", "trigger_round", "rounds"]].join(
        pushed.groupby("network")["name"].first().rename("challenger"), how="inner"
    )
    table = table.dropna(subset=["trigger_round", "rounds"])
    table.insert(2, "confederate_share", table["confederates"] / table["seats"])
    answers = people(moves[moves["network"].isin(table.index)])
    from_end = answers.groupby("network")["order"].rank(method="min", ascending=False)
    closing = answers[from_end <= answers["network"].map(summary["people"])]
    adopted = closing["name"] == closing["network"].map(table["challenger"].to_dict())
    table["adoption"] = adopted.groupby(closing["network"]).mean().reindex(table.index)
    table["flipped"] = table["adoption"] > 0.5
    if "published_flipped" in stated:
        table["published_flipped"] = stated["published_flipped"].reindex(table.index)
    return table.sort_values("confederate_share", kind="stable")


def _triggers(moves: pd.DataFrame, stated: pd.DataFrame) -> pd.Series[float]:
    """As stated, or else the rounds that a confederate's first target had typically played."""
    turned = moves[moves["pushing"]].groupby(PLAYER)["partner_round"].first() - 1
    found = turned.groupby("network").median().round()
    if "trigger_round" in stated:
        return stated["trigger_round"].reindex(found.index).fillna(found)
    return found


def _mixing(moves: pd.DataFrame, seats: pd.Series[int], stated: pd.DataFrame) -> pd.Series[str]:
    """Complete or sparse: as stated, or else from how many different partners people met."""
    met = moves[moves["partner"] != ""].groupby(PLAYER)["partner"].agg(["size", "nunique"])
    others = (seats - 1).clip(lower=1).reindex(met.index, level="network")
    expected = others * (1 - (1 - 1 / others) ** met["size"])
    ratio = met["nunique"].groupby("network").sum() / expected.groupby("network").sum()
    complete = (ratio >= SPARSE).to_dict()
    if "topology" in stated:
        complete |= (stated["topology"].dropna() == "complete").to_dict()
    words = {True: "complete", False: "sparse", None: "unknown"}
    return pd.Series({network: words[complete.get(network)] for network in seats.index})


def _treatments(
    moves: pd.DataFrame, mixing: pd.Series[str], stated: pd.DataFrame
) -> pd.Series[str]:
    """As the files say. The published one does not, so its topologies are read from who met."""
    if "treatment" in moves:
        return moves.groupby("network")["treatment"].first()
    if "treatment" in stated:
        return stated["treatment"].reindex(mixing.index)
    if moves["source"].iloc[0] != "published":
        return mixing.mask(mixing == "unknown")
    sparse = moves[moves["network"].map(mixing) == "sparse"].groupby("network")
    return mixing.replace("sparse", None).fillna({n: _sparse_kind(own) for n, own in sparse})


def _sparse_kind(moves: pd.DataFrame) -> str:
    around = moves.groupby("player")["partner"].agg(set).to_dict()
    joined = [b in around.get(a, ()) for near in around.values() for a, b in combinations(near, 2)]
    return "lattice" if np.mean(joined) > CLUSTERED else "random"
