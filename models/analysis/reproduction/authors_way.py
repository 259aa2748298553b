"""Where the authors counted differently, their way of counting, to check our explanations."""

from collections import Counter

import numpy as np
import pandas as pd

from models.analysis.name_game.moves import PLAYER
from models.learners import Learner


def optimize_commits(moves: pd.DataFrame, memory: int) -> pd.Series[bool]:
    """A tie is seen only between the two most recently heard different names."""
    commits = []
    for _, history in moves.groupby(PLAYER, sort=False):
        learner = Learner("optimize", memory=memory)
        for said, heard in zip(history["name"], history["partner_name"], strict=True):
            newest = list(Counter(reversed(learner.remembered)).values())[:2]
            commits.append(len(set(newest)) == len(newest) > 0)
            learner.hear(said, heard)
    return pd.Series(commits, moves.index)


def below_threshold(choices: pd.DataFrame, memory: int) -> pd.DataFrame:
    """The threshold is that of the entries held so far, and rare leaders are left out."""
    size = choices["size"].clip(lower=2)
    fewest = np.where(size == memory, 3, 4)
    leader = choices["leader"]
    below: pd.Series[bool] = (leader >= fewest) & (leader < size - size / np.log(size))
    return choices[below & (leader > choices["second"])]
