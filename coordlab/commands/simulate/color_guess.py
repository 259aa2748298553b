"""Simulate the colour game. Any option can be a list (17,20) or a range (2..6, 0..0.5:0.1).

accuracy is the mean number of right positions when time is up, and solved is the share of players
with the whole code.

examples:
  coordlab simulate color_guess --model bayes --network lattice --players 20 --runs 10000
  coordlab simulate color_guess --model bayes,majority --seconds 0..450:15 --out curves
  coordlab simulate color_guess --conflicting-share 0..0.5:0.1
"""

import argparse
from typing import TYPE_CHECKING, Any

from models.errors import InputError

if TYPE_CHECKING:
    from models.games.color_guess.settings import ColorGuessSettings
    from models.simulation.sweep import Row, Sweep

OPTIONS = {
    "model": "bayes (default), bayes_flat, majority, voter, random or measured",
    "network": "lattice (default), random, small_world or complete",
    "players": "seats in the network (default: 20)",
    "degree": "neighbours of each seat (default: 4)",
    "code_length": "positions in the code (default: 10)",
    "colors": "how many colours there are (default: 3)",
    "clues": "positions shown to each player (default: 3)",
    "max_clue_distance": "steps within which every position is known; 0 for any (default: 2)",
    "conflicting_share": "share of players whose clues are from a conflicting code (default: 0)",
    "seconds": "length of a game (default: 225)",
    "mean_gap": "mean seconds between a player's proposals (default: 28)",
    "s": "each neighbour multiplies a colour's odds by 1 / s (default: 0.57; bayes_flat 0.5)",
    "a": "in bayes, the weight of any colour but one's own (default: 0.19)",
    "voter_uniform": "true: a voter picks evenly among the colours on show (default: false)",
    "stay": "for measured: the chances of keeping a colour that 0, 1, 2... neighbours show",
    "switch": "for measured: the chances of changing to such a colour",
}
TABLE = ("stay", "switch")  # one list each, not a sweep
FROM_STUDY = [name for name in OPTIONS if name not in ("network", "voter_uniform", *TABLE)]
STUDY_NAMES = {
    "model": "bot_model",
    "s": "bot_s",
    "a": "bot_a",
    "seconds": "game_seconds",
    "mean_gap": "bot_seconds",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, text in OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="X", help=text)


def sweep(
    study: "ColorGuessSettings | None", *, runs: int, seed: int, jobs: int | None, **options: Any
) -> "Sweep":
    from coordlab.output import progress_bar
    from models.simulation.color_guess import Scenario, simulate
    from models.simulation.sweep import Sweep, grid

    table = {name: _chances(options.pop(name)) for name in TABLE if options.get(name) is not None}
    given = {name: value for name, value in options.items() if value is not None}
    bases, (cells, _) = _study_cells(study) if study else [{}], grid(given)
    scenarios = list(
        dict.fromkeys(Scenario.checked(base | cell | table) for base in bases for cell in cells)
    )
    varied = [name for name in OPTIONS if len({getattr(one, name) for one in scenarios}) > 1]
    for name, models in ("s", {"bayes", "bayes_flat"}), ("a", {"bayes"}):
        if name in given and not any(scenario.model in models for scenario in scenarios):
            raise InputError(
                f"{name} has no effect unless the model is {' or '.join(sorted(models))}"
            )

    with progress_bar("Simulating", runs * len(scenarios)) as advance:
        rows = [
            scenario.model_dump(exclude=set(TABLE))
            | {"runs": runs}
            | simulate(scenario, runs, seed=seed, jobs=jobs, advance=advance)
            for scenario in scenarios
        ]
    fixed = {name: rows[0][name] for name in OPTIONS if name not in (*varied, *TABLE)}
    assumed = ", ".join(f"{name} = {value}" for name, value in fixed.items() if value is not None)
    return Sweep(
        f"The colour game: {runs:,} runs of each",
        rows,
        varied,
        {"accuracy": "Right positions at the end", "solved": "Share with the whole code"},
        [f"Settings: {assumed}."],
    )


def _chances(given: Any) -> Any:
    return given.split(",") if isinstance(given, str) else given


def _study_cells(study: "ColorGuessSettings") -> list["Row"]:
    """Each treatment on each of its shared networks, with everyone playing as its bots do."""
    variants: list[Any] = study.variants()
    cells = [
        {"network": network}
        | {name: getattr(variant, STUDY_NAMES.get(name, name)) for name in FROM_STUDY}
        for variant in variants
        for network in variant.schedule()
        if network != "automata"
    ]
    if not cells:
        raise InputError("this study has only games against automata, which are not simulated")
    return cells
