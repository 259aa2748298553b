"""Simulate a game many times, or a study as it will be run. Lists of values sweep.

Each game has its own options: see `coordlab simulate GAME --help`.

examples:
  coordlab simulate GAME --model tp,luce --players 24,48 --runs 3000
  coordlab simulate GAME --players 10..20 --out sweep
  coordlab simulate my_study --set players=30
"""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from coordlab.catalog import load_games
from coordlab.cli import Parser
from coordlab.inputs import as_path
from coordlab.options import Changes, Jobs, Overwrite, Report, Seed
from coordlab.output import frame, print_json, print_table
from coordlab.signatures import add_command, call, for_python
from coordlab.studies import resolve
from models.errors import InputError
from models.simulation.batches import check_effort
from models.simulation.sweep import Sweep

if TYPE_CHECKING:
    import pandas as pd


def _as_frame(sweep: Sweep) -> "pd.DataFrame":
    table = frame(sweep.rows)
    table.attrs.update(sweep.tables)
    return table


@for_python(_as_frame)
def simulate(
    game_or_study: Annotated[str, "what to simulate", "GAME|STUDY"],
    *,
    runs: Annotated[int, "for each combination"] = 1000,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_study: Annotated[bool, "simulate the preset that has this game's name"] = False,
    changes: Changes = None,
    out: Report = None,
    overwrite: Overwrite = False,
    **options: Annotated[Any, "that game's options", "OPTION"],
) -> Sweep:
    """Simulate, and return a row for each combination of `options`, which may be lists.

    A game's name means its paper's simulation, unless `as_study` or `changes` ask for the preset of
    that name. Tables that follow from several rows are in the result's `attrs`, as lists of rows.
    """
    check_effort(runs, jobs)
    if folder := as_path(out):
        from models.analysis.report import check_room, write_report
        from models.analysis.sweep_report import sweep_results

        check_room(folder, overwrite=overwrite)  # before the long work
    is_study = as_study or changes or game_or_study not in load_games()
    study = resolve(game_or_study, changes) if is_study else None
    simulation = _simulation(game_or_study)
    sweep: Sweep = simulation.sweep(study, runs=runs, seed=seed, jobs=jobs, **options)
    if folder:
        write_report(sweep_results(sweep), folder, overwrite=overwrite)
    return sweep


def _simulation(name: str) -> Any:
    """A module with a docstring for help, OPTIONS with the help of each, and a function:

    sweep(study, *, runs, seed, jobs, **options) -> Sweep, where `study` is settings or None.
    """
    games = load_games()
    game = games[name if name in games else resolve(name).game]
    if game.prediction and not game.simulation:
        raise InputError(f"{name} has exact predictions: use coordlab predict {name}")
    return game.load("simulation")


def _parse_rest(args: Namespace) -> None:
    """What follows the game's name can be read only once the game is known."""
    simulation = _simulation(args.game_or_study)
    parser = Parser(prog=f"coordlab simulate {args.game_or_study}")
    for name, text in simulation.OPTIONS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="X", help=text)
    add_command(parser, "simulate", without=("game_or_study", "options"))
    parser.description = simulation.__doc__
    given = vars(parser.parse_args(args.options, args))
    args.options = {name: given[name] for name in simulation.OPTIONS if given[name] is not None}


def run(args: Namespace) -> None:
    _parse_rest(args)
    sweep = call(simulate, args)
    if args.json:
        only = sweep.rows[0] if len(sweep.rows) == 1 else {}
        print_json({**only, "seed": args.seed, "rows": sweep.rows, **sweep.tables})
        return
    _print(sweep)
    if args.out is not None:
        print(f"Report: {Path(args.out) / 'report.html'}")


def _print(sweep: Sweep) -> None:
    rows = frame(sweep.rows)
    shown = rows[sweep.varied or ["model"]].map(str)
    for measure in sweep.measures:
        shown[measure] = rows[measure]
        ends = rows[[f"{measure}_low", f"{measure}_high"]].itertuples(index=False)
        intervals = [f"{low:.3f} to {high:.3f}" if low <= high else "" for low, high in ends]
        shown.insert(len(shown.columns), "95% interval", intervals, allow_duplicates=True)
    print_table(shown, sweep.title, decimals=3)
    for name, table in sweep.tables.items():
        print_table(frame(table), name.replace("_", " ").capitalize(), decimals=3)
    print(*sweep.notes, sep="\n")
