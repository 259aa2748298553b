"""Where people's new names come from. A learner that wiped its memory would seldom go back."""

import pandas as pd

from models.analysis.name_game.moves import PLAYER
from models.analysis.name_game.resampling import Resampler


def switches(moves: pd.DataFrame, choices: pd.DataFrame, resampler: Resampler) -> pd.DataFrame:
    """A switch is a choice that differs from that person's last one."""
    last = choices.groupby(PLAYER)["name"].shift()
    first_heard = moves.groupby([*PLAYER, "partner_name"])["round"].min().rename("first_heard")
    changed = choices.assign(said_before=choices.duplicated([*PLAYER, "name"]))[
        last.notna() & (last != choices["name"])
    ].join(first_heard, on=[*PLAYER, "name"])
    said, heard = changed["said_before"], changed["first_heard"] < changed["round"]
    kinds = {"said before": said, "only heard before": heard & ~said, "new": ~heard & ~said}
    return pd.DataFrame(
        {"to_a_name": kind, "switches": int(rows.sum()), "of": len(changed)}
        | resampler.share("share", changed, rows)
        for kind, rows in kinds.items()
    )
