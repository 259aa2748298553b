"""Simulate a game many times, or a study as it will be run. Lists of values sweep.

Each game has its own options: see `coordlab simulate name_game --help`.

examples:
  coordlab simulate name_game --model tp,luce --players 24,48 --runs 3000
  coordlab simulate name_game --start established --confederates 2..8 --out tipping
  coordlab simulate name_game_tipping --set players=30
"""

import argparse
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from coordlab.options import add_overwrite_option, add_set_option, changes
from models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from models.simulation.sweep import Sweep

# Each is a module here, with a docstring for its help and two functions:
#   add_arguments(parser), whose options reach `sweep` by name, unless they are None
#   sweep(study, *, runs, seed, jobs, **options) -> Sweep, where `study` is settings or None
GAMES = [
    "name_game",
    "color_guess",
]
RUNS = 1000


def simulate(
    game_or_study: str,
    *,
    runs: int = RUNS,
    seed: int = 0,
    jobs: int | None = None,
    as_study: bool = False,
    changes: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **options: Any,
) -> "pd.DataFrame":
    """Simulate, and return a row for each combination of `options`, which may be lists.

    A game's name means its paper's simulation, unless `as_study` or `changes` ask for the preset of
    that name. Tables that follow from several rows are in the result's `attrs`, as lists of rows.
    """
    import pandas as pd

    effort = {"runs": runs, "seed": seed, "jobs": jobs}
    sweep = _sweep(game_or_study, as_study, changes, out, overwrite, **effort, **options)
    table = pd.DataFrame(sweep.rows)
    table.attrs.update(sweep.tables)
    return table


def _sweep(
    name: str,
    as_study: bool,
    changes: Mapping[str, Any] | None,
    out: str | Path | None,
    overwrite: bool,
    **options: Any,
) -> "Sweep":
    from models.simulation.batches import check_effort

    check_effort(options["runs"], options["jobs"])
    folder = None if out is None else Path(out).expanduser()
    if folder:
        from models.analysis.report import check_room, write_report

        check_room(folder, overwrite=overwrite)  # before the long work
    study = None
    if name not in GAMES or as_study or changes:
        from models.studies import resolve

        study = resolve(name, changes)
    sweep: Sweep = _game(name).sweep(study, **options)
    if folder:
        from models.analysis.sweep_report import sweep_results

        write_report(sweep_results(sweep), folder, overwrite=overwrite)
    return sweep


def _game(name: str) -> ModuleType:
    game = name
    if name not in GAMES:
        from models.studies import resolve

        game = resolve(name).game
        if game not in GAMES:
            raise InputError(f"{name} has exact predictions: use coordlab predict {name}")
    return import_module(f"{__name__}.{game}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="GAME|STUDY", help=f"{', '.join(GAMES)}, or a study")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="that game's options")


def _game_parser(name: str) -> argparse.ArgumentParser:
    from coordlab.cli import Parser

    game = _game(name)
    parser = Parser(
        prog=f"coordlab simulate {name}",
        description=game.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    game.add_arguments(parser)
    add = parser.add_argument
    add("--runs", type=int, default=RUNS, help="for each combination (default: %(default)s)")
    add("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")
    add("--jobs", type=int, help="how many cores to use (default: all)")
    add("--as-study", action="store_true", help="simulate the preset that has this game's name")
    add_set_option(parser)
    add("--out", metavar="DIR", help="write a report, figures and tables here")
    add_overwrite_option(parser)
    add("--json", action="store_true", help="print one JSON object")
    return parser


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json

    parsed = _game_parser(args.name).parse_args(args.options)
    given = {name: value for name, value in vars(parsed).items() if value is not None}
    as_json = given.pop("json") or args.json
    del given["set"]
    given = {"out": None, "jobs": None} | given
    sweep = _sweep(args.name, changes=changes(parsed), **given)
    if as_json:
        only = sweep.rows[0] if len(sweep.rows) == 1 else {}
        print_json({**only, "seed": parsed.seed, "rows": sweep.rows, **sweep.tables})
        return
    _print(sweep)
    if parsed.out is not None:
        print(f"Report: {Path(parsed.out) / 'report.html'}")


def _print(sweep: "Sweep") -> None:
    import pandas as pd

    from coordlab.output import print_table

    rows = pd.DataFrame(sweep.rows)
    shown = rows[sweep.varied or ["model"]].map(str)
    for measure in sweep.measures:
        shown[measure] = rows[measure]
        ends = rows[[f"{measure}_low", f"{measure}_high"]].itertuples(index=False)
        intervals = [f"{low:.3f} to {high:.3f}" if low <= high else "" for low, high in ends]
        shown.insert(len(shown.columns), "95% interval", intervals, allow_duplicates=True)
    print_table(shown, sweep.title, decimals=3)
    for name, table in sweep.tables.items():
        print_table(pd.DataFrame(table), name.replace("_", " ").capitalize(), decimals=3)
    print(*sweep.notes, sep="\n")
