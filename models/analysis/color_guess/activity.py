"""How often people propose: the paper's Fig. 3 and Fig. S2."""

import numpy as np
import pandas as pd

from models.analysis.color_guess.arrays import moments
from models.analysis.color_guess.clustering import ratio
from models.analysis.color_guess.export import BOARD, GAMES, GROUP
from models.analysis.color_guess.sample import Boards
from models.analysis.color_guess.significance import wilcoxon

STEPS_PER_BIN = 5


def gaps(people: Boards) -> pd.DataFrame:
    """A row for each pair of consecutive proposals, with its seat's details."""
    steps = people.proposals.groupby("at")[["proposal", "seconds"]].diff()
    later = people.proposals[steps["proposal"] == 1].assign(gap=steps["seconds"])
    return later[["at", "gap"]].join(people.seats, on="at").dropna(subset="gap")


def exponential_fits(people: Boards) -> pd.DataFrame:
    """The paper's estimate is the mean gap. That misses the long gaps which the clock cuts off."""
    seats, between = people.seats, gaps(people)
    counts = np.bincount(between["at"], minlength=len(seats))
    waits = {"finished gaps": np.bincount(between["at"], between["gap"], len(seats))}
    if people.has(GAMES):
        last = people.proposals.groupby("at")["seconds"].max().reindex(seats.index)
        cut_off = (seats[["left", "duration"]].min(axis=1) - last).fillna(0).clip(lower=0)
        waits["with cut-off gaps"] = waits["finished gaps"] + cut_off.to_numpy()
    table = ratio("mean_gap", np.column_stack([*waits.values()]), counts[:, None], seats["player"])
    table.insert(0, "method", list(waits))
    return table.assign(rate=1 / table["mean_gap"], gaps=len(between))


def gap_distribution(people: Boards) -> pd.DataFrame:
    lengths, seconds = np.sort(gaps(people)["gap"]), moments(people)
    longer = len(lengths) - np.searchsorted(lengths, seconds, side="right")
    table = pd.DataFrame({"seconds": seconds, "share_longer": longer / max(len(lengths), 1)})
    return table[longer > 0]


def proposals_over_time(people: Boards) -> pd.DataFrame:
    edges = moments(people)[::STEPS_PER_BIN]
    counts, _ = np.histogram(people.proposals["seconds"].clip(upper=edges[-1]), edges)
    games = people.seats.groupby(BOARD).ngroups
    return pd.DataFrame({"start": edges[:-1], "end": edges[1:], "per_game": counts / games})


def automata_gaps(people: Boards) -> pd.DataFrame:
    """Gaps in each group's first game against automata, and in its last."""
    alone = people.only(people.seats["network"] == "automata")
    games = alone.seats.groupby(GROUP)["game"]
    ends = [alone.seats["game"] == games.transform(end) for end in ("min", "max")]
    between = gaps(alone)
    between["stage"] = np.select(ends, ["first", "last"], "")[between["at"]]
    return between.query("stage != ''")


def adaptation(between: pd.DataFrame) -> pd.DataFrame:
    """Each session, after all of them together if there are several."""
    sessions = [(str(name), rows) for name, rows in between.groupby("session")]
    if len(sessions) > 1:
        sessions.insert(0, ("all", between))
    parts = []
    for session, rows in sessions:
        stages = np.column_stack([rows["stage"] == "first", rows["stage"] == "last"])
        table = ratio("mean_gap", stages * rows[["gap"]].to_numpy(), stages, rows["player"])
        pairs = paired_gaps(rows)
        table.insert(0, "session", session)
        table.insert(1, "game", ["first", "last"])
        p_value = wilcoxon(pairs[["first"]].to_numpy(), pairs[["last"]].to_numpy())[0]
        parts.append(table.assign(gaps=stages.sum(axis=0), pairs=len(pairs), p_value=p_value))
    return pd.concat(parts)


def paired_gaps(between: pd.DataFrame) -> pd.DataFrame:
    means = between.groupby(["player", "stage"])["gap"].mean().unstack()
    return means.reindex(columns=["first", "last"]).dropna()
