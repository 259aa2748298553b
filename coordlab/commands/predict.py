"""Compute each model's exact chance of answering the target colour in the mind-reading game.

examples:
  coordlab predict mind_reading
  coordlab predict mind_reading --sequence RRBRRBBRRBRRRBRB --memory 10 --memory-sd 0
"""

import argparse
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from coordlab.options import add_learner_options, add_set_option, changes, learner_options
from models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

CELL = ["condition", "number", "sequence"]


def predict(
    study: str = "mind_reading",
    *,
    sequences: str | Sequence[str] | None = None,
    models: str | Sequence[str] | None = None,
    memory: float = 12,
    memory_sd: float = 2,
    update: str = "penalize",
    ties: str = "recent",
    by_round: bool = False,
    changes: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """Exact predictions, with a row for each sequence and model.

    The columns are `condition`, `number` (the sequence's, within its condition), `sequence`,
    `model` and `p_target`, the chance that the final answer is the target. `by_round` gives a row
    for every guess, with `round` and `final`. `sequences` replace the study's own, and `changes`
    amend its settings.
    """
    import pandas as pd

    from coordlab.output import progress_bar
    from models.simulation.exact import MODELS, target_curve

    cells = [
        (condition, number, sequence)
        for condition, listed in _conditions(study, changes, sequences).items()
        for number, sequence in enumerate(listed, 1)
    ]
    jobs = [(*cell, model) for cell in cells for model in _model_names(models or MODELS)]
    rows = []
    with progress_bar("Predicting", len(jobs)) as advance:
        for condition, number, sequence, model in jobs:
            curve = target_curve(
                sequence, model, memory=memory, memory_sd=memory_sd, update=update, ties=ties
            )
            rows += [
                (condition, number, sequence, model, index, index == len(curve), chance)
                for index, chance in enumerate(curve, 1)
            ]
            advance()
    table = pd.DataFrame(rows, columns=[*CELL, "model", "round", "final", "p_target"])
    return table if by_round else _final_answers(table)


def _conditions(
    study: str, settings: Mapping[str, Any] | None, sequences: str | Sequence[str] | None
) -> dict[str, list[str]]:
    from models.games.mind_reading.sequences import parse_sequence
    from models.games.mind_reading.settings import MindReadingSettings
    from models.studies import resolve

    resolved = resolve(study, settings)
    if not isinstance(resolved, MindReadingSettings):
        raise InputError(f"{study} is not a mind-reading study, so it has no exact prediction")
    if sequences is None:
        return resolved.conditions
    typed = [sequences] if isinstance(sequences, str) else list(sequences)
    if not typed:
        raise InputError("give at least one sequence")
    return {"given": [parse_sequence(text) for text in typed]}


def _model_names(models: str | Sequence[str]) -> list[str]:
    typed = models.replace(",", " ").split() if isinstance(models, str) else models
    if not typed:
        raise InputError("give at least one model")
    return list(dict.fromkeys(name.lower() for name in typed))


def _final_answers(table: "pd.DataFrame") -> "pd.DataFrame":
    return table[table["final"]].drop(columns=["round", "final"]).reset_index(drop=True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", help="a mind-reading preset, or a study in studies.toml")
    parser.add_argument(
        "--sequence",
        action="append",
        metavar="RB...",
        help="signals to use in place of the study's, with R the target; may be repeated",
    )
    parser.add_argument(
        "--models",
        metavar="A,B",
        help="default: tp,two_thirds,optimize,luce; there is also imitate",
    )
    add_learner_options(parser)
    parser.add_argument("--by-round", action="store_true", help="also predict each round's guess")
    add_set_option(parser)


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json, print_table

    options = learner_options(args)
    table = predict(
        args.study,
        sequences=args.sequence,
        models=args.models,
        by_round=True,
        changes=changes(args),
        **options,
    )
    # People are assigned evenly to sequences, so each sequence has the same weight in a mean.
    by_sequence = _column_per_model(_final_answers(table), CELL)
    by_condition = by_sequence.groupby("condition", sort=False).mean()
    overall = by_sequence.mean()
    guesses = _column_per_model(table[~table["final"]], ["condition", "number", "round"])

    if args.json:
        report = {
            "study": args.study,
            **options,
            "p_target": overall.to_dict(),
            "by_condition": _records(by_condition),
            "by_sequence": _records(by_sequence),
        }
        print_json(report | ({"by_round": _records(guesses)} if args.by_round else {}))
        return
    if args.by_round:
        print_table(guesses.reset_index(), "Chance of guessing the target, by round")
    print_table(by_sequence.reset_index(), "Chance that the final answer is the target")
    if len(by_condition) > 1:
        print_table(by_condition.reset_index(), "By condition")
    if len(by_sequence) > 1:
        print_table(overall.to_frame().T, "Overall")
    print(f"Memory {args.memory:g} (SD {args.memory_sd:g}), update {args.update}, ties {args.ties}")


def _column_per_model(table: "pd.DataFrame", keys: list[str]) -> "pd.DataFrame":
    import pandas as pd

    models = table.set_index(keys).groupby("model", sort=False)["p_target"]
    return pd.DataFrame(dict(list(models)))


def _records(table: "pd.DataFrame") -> list[dict[Any, Any]]:
    keys = table.index.to_frame().to_dict("records")
    return [key | {"p_target": p} for key, p in zip(keys, table.to_dict("records"), strict=True)]
