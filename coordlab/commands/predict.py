"""Compute each model's exact prediction for a study, if its game has them.

Without --models, the game's usual ones are used. A --sequence is played in place of the study's
own, with R as the target.

examples:
  coordlab predict my_study --models tp,two_thirds,optimize,luce,imitate
  coordlab predict my_study --sequence RRBRRBBRRBRRRBRB --memory 10 --memory-sd 0
"""

from argparse import Namespace
from typing import Annotated, Any, NamedTuple

import pandas as pd

from coordlab import options as shared
from coordlab.catalog import find_game, load_games
from coordlab.output import print_json, print_table
from coordlab.signatures import call, for_python
from coordlab.studies import resolve


class Prediction(NamedTuple):
    """What `predict` returns in a game's `prediction` module."""

    table: pd.DataFrame  # for Python
    summary: dict[str, Any]  # for --json
    shown: dict[str, pd.DataFrame]  # for the terminal, by title


def _as_frame(prediction: Prediction) -> pd.DataFrame:
    return prediction.table


@for_python(_as_frame)
def predict(
    study: Annotated[str | None, "default: the first game with predictions", "STUDY"] = None,
    *,
    sequences: Annotated[shared.Names, "signals to play", "--sequence RB... ..."] = None,
    models: Annotated[shared.Names, "which to predict for", "--models A,B"] = None,
    memory: shared.Memory = 12,
    memory_sd: shared.MemorySd = 2,
    update: shared.Update = "penalize",
    ties: shared.Ties = "recent",
    by_round: Annotated[bool, "also predict each round's guess"] = False,
    changes: shared.Changes = None,
) -> Prediction:
    """Exact predictions, with a row for each sequence and model.

    `p_target` is the chance that the final answer is the target. `by_round` gives a row for every
    guess, with `round` and `final`. `sequences` replace the study's own.
    """
    if study is None:
        study = next(name for name, game in load_games().items() if game.prediction)
    settings = resolve(study, changes)
    learner = {"memory": memory, "memory_sd": memory_sd, "update": update, "ties": ties}
    prediction = find_game(settings.game).load("prediction")
    table, summary, shown = prediction.predict(settings, sequences, models, learner, by_round)
    return Prediction(table, {"study": study, **learner, **summary}, shown)


def run(args: Namespace) -> None:
    prediction = call(predict, args)
    if args.json:
        print_json(prediction.summary)
        return
    for title, table in prediction.shown.items():
        print_table(table, title)
    print(f"Memory {args.memory:g} (SD {args.memory_sd:g}), update {args.update}, ties {args.ties}")
