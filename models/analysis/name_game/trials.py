"""The games of one source, and all that is measured on them."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pandas as pd

from models.analysis.name_game import conventions, scores, switching, thresholds
from models.analysis.name_game.moves import people
from models.analysis.name_game.reading import read_moves, read_stated
from models.analysis.name_game.replay import Histories
from models.analysis.name_game.resampling import Resampler
from models.analysis.options import Options
from models.analysis.tables import Table
from models.errors import InputError
from models.learners.catalog import find_model, is_tipping_only, model_names
from models.simulation.batches import check_effort

MEMORY_SIZES = (*range(1, 15), *range(16, 27, 2))


class Trials:
    def __init__(self, tables: Sequence[Table], options: Options) -> None:
        self.models, left_out = _models(options)
        self.options, self.learner = options, _learner(options)
        self.memory: int = self.learner["memory"]
        moves, notes = read_moves(tables, options)
        self.notes = notes + left_out
        self.source: str = moves["source"].iloc[0]
        self.stated = read_stated(tables)
        seed = options.seed % 2**63  # any whole number will do, as in the simulations
        self.histories = Histories(
            moves, options.blanks, seed, remember_first=options.remember_first
        )
        number, networks = pd.factorize(moves["network"])
        self.moves = moves.join(self.histories.memories(**self.learner)).assign(
            network_number=number,
            has_confederates=moves.groupby("network")["confederate"].transform("any"),
        )
        self.choices = people(self.moves, options.blanks)
        if not self.choices["size"].any():
            raise InputError(f"nobody in the {self.source} data has answered after hearing a name")
        self.resampler = Resampler(len(networks), seed)
        self.scorer = scores.Scorer(self.choices, self.resampler)

        replays = {model: self.histories.replay(model, **self.learner) for model in self.models}
        self.replays = replays | {scores.BASELINE: scores.repeat_own(self.moves, options.blanks)}
        self.same_choices = pd.DataFrame(
            {"model": model} | self.scorer.same_choices(self.scorer.tally(replay))
            for model, replay in self.replays.items()
        )
        self.by_memory, self.memory_fits = self._try_memory_sizes()

        self.crossings = thresholds.Crossings(self.moves, self.resampler)
        self.around_threshold = self.crossings.curve(thresholds.threshold(self.memory))
        self.threshold_sweep = self.crossings.sweep(self.memory)
        self.just_below = thresholds.just_below(self.choices, self.memory, self.resampler)
        self.early_use = thresholds.early_use(self.choices, self.memory)
        self.switches = switching.switches(self.moves, self.choices, self.resampler)

        self.name_shares = conventions.name_shares(self.moves)
        self.convergence = conventions.convergence(self.moves, self.name_shares)
        self.networks = conventions.networks(self.moves, self.convergence, self.stated)
        self.flipping = conventions.flipping(self.moves, self.networks, self.stated)

    def committed(self, after_round: int | None = None) -> pd.DataFrame:
        late = self.choices[self.choices["round"] > (after_round or -1)]
        scorer = scores.Scorer(late, self.resampler)
        return pd.DataFrame(
            {"model": model} | scorer.committed(replay) for model, replay in self.replays.items()
        )

    def _try_memory_sizes(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Both kinds of score for each model and memory size; and each model's fitted size."""
        sizes = sorted({*MEMORY_SIZES, self.memory})

        def score(model: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
            rows, tallies = [], {}
            for size in sizes:
                advance()
                if all(size >= rule.least_memory for rule in find_model(model)):
                    replay = self.histories.replay(model, **self.learner | {"memory": size})
                    tallies[size] = self.scorer.tally(replay)
                    both = self.scorer.committed(replay) | self.scorer.same_choices(tallies[size])
                    rows.append({"model": model, "memory": size} | both)
            return rows, {"model": model} | self.scorer.fit_memory(tallies)

        bar = self.options.progress("Memory sizes", len(self.models) * len(sizes))
        with bar as advance, ThreadPoolExecutor(self.options.jobs or os.cpu_count()) as pool:
            rows, fits = zip(*pool.map(score, self.models), strict=True)
        return pd.DataFrame(row for own in rows for row in own), pd.DataFrame(fits)


def _models(options: Options) -> tuple[list[str], list[str]]:
    """With a note on each that cannot run. That is an error only if it was asked for by name."""
    models, notes = [], []
    for model in dict.fromkeys(model_names() if options.models is None else options.models):
        try:
            if is_tipping_only(find_model(model)):
                raise InputError(f"{model} is for simulated tipping only, and cannot replay people")
            models.append(model)
        except InputError as error:
            if options.models is not None:
                raise
            notes.append(f"Left out: {error}.")
    if not models:
        raise InputError("--models needs at least one model")
    return models, notes


def _learner(options: Options) -> dict[str, Any]:
    """Everyone is replayed with the same memory, so its spread is no concern here."""
    if options.blanks not in ("skip", "name"):
        raise InputError(f"blanks must be skip or name, not {options.blanks!r}")
    check_effort(options.runs or 1, options.jobs)
    learner = {"memory": 12} | {k: v for k, v in options.learner.items() if k != "memory_sd"}
    if not float(learner["memory"]).is_integer():
        raise InputError(f"in the name game, memory is a whole number, not {learner['memory']}")
    return learner | {"memory": int(learner["memory"])}
