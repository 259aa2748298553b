"""Compare data with the models' predictions.

PATH is an export folder, one CSV file from it or from oTree's admin, or the published data/MR
folder or one of its files.

examples:
  coordlab compare out
  coordlab compare name-game/data/MR --memory 10 --out report
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from coordlab.options import add_learner_options, add_overwrite_option, learner_options

if TYPE_CHECKING:
    from models.analysis.results import Results


def compare(
    path: str | Path,
    *,
    memory: float = 12,
    memory_sd: float = 2,
    update: str = "penalize",
    ties: str = "recent",
    source: str | None = None,
    game: str | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
) -> "Results":
    """Compare the data in a file or folder with the models, and write a report to `out` if given.

    `results["models"]` and the rest of `results.tables` are DataFrames, and
    `results.figure("final_answers")` is a matplotlib figure.
    """
    from models.analysis.comparison import compare_path
    from models.analysis.options import Options

    learner = {"memory": memory, "memory_sd": memory_sd, "update": update, "ties": ties}
    results = compare_path(Path(path).expanduser(), Options(source, learner), game)
    if out is not None:
        from models.analysis.report import write_report

        write_report(results, Path(out).expanduser(), overwrite=overwrite)
    return results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file or folder of data")
    add_learner_options(parser)
    parser.add_argument(
        "--source",
        choices=["live", "demo", "rehearsal", "published"],
        help="which rows to analyse (default: live, if there are any)",
    )
    parser.add_argument("--game", help="which game to analyse, if PATH holds several")
    parser.add_argument("--out", metavar="DIR", help="write a report, figures and tables here")
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json, print_table

    given = {name: getattr(args, name) for name in ("source", "game", "out", "overwrite")}
    results = compare(args.path, **learner_options(args), **given)
    if args.json:
        print_json(results.as_json())
        return
    for name in results.printed:
        print_table(results.readable(name), results.heading(name), decimals=3)
    print(*results.notes, "", *filter(None, [results.warning, results.headline]), sep="\n")
    if args.out is not None:
        from models.analysis.report import PAGE

        print(f"Report: {Path(args.out) / PAGE}")
