"""Reproduce the threshold paper's Figs. 2 to 5 and the colour paper's comparison of rules.

The report sets each published number beside ours, and explains each difference. DATA_DIR is a
clone of github.com/scaplan/name-game, or its data folder. Without it, only simulations are run.

examples:
  coordlab reproduce --out report
  coordlab reproduce name-game --runs 3000 --out report
"""

import argparse
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

from coordlab.options import add_overwrite_option

if TYPE_CHECKING:
    from models.analysis.results import Results

RUNS = 1000


def reproduce(
    data_dir: str | Path | None = None,
    *,
    out: str | Path | None = None,
    runs: int = RUNS,
    seed: int = 0,
    jobs: int | None = None,
    overwrite: bool = False,
) -> "Results":
    """Reproduce both papers, and write a report to `out` if given.

    `results["claims"]` is a DataFrame of every published number, ours, and why any differs.
    """
    from coordlab.output import progress_bar
    from models.analysis.options import Options
    from models.analysis.report import check_room, write_report
    from models.analysis.reproduction import reproduce_papers

    folder = None if out is None else Path(out).expanduser()
    if folder:
        check_room(folder, overwrite=overwrite)
    options = Options(runs=runs, seed=seed, jobs=jobs, progress=progress_bar)
    results = reproduce_papers(None if data_dir is None else Path(data_dir).expanduser(), options)
    if folder:
        write_report(results, folder, overwrite=overwrite)
    return results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data_dir", nargs="?", metavar="DATA_DIR", help="the authors' repository or data folder")
    add("--out", metavar="DIR", help="write the report, figures and tables here")
    add("--runs", type=int, default=RUNS, help=f"per simulation (default: {RUNS}; the paper: 3000)")
    add("--seed", type=int, default=0, help="for resampling and simulation (default: 0)")
    add("--jobs", type=int, help="threads to use (default: one per core)")
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json, print_table
    from models.analysis.report import PAGE

    given = {name: getattr(args, name) for name in ("out", "runs", "seed", "jobs", "overwrite")}
    results = reproduce(args.data_dir, **given)
    if args.json:
        print_json(results.as_json())
        return
    claims = results.readable("claims")
    print_table(claims.drop(columns="why"), results.title)
    for why, rows in claims[~claims["agrees"]].groupby("why", sort=False):
        print(fill(f"{'; '.join(rows['quantity'])}. {why}", 100), end="\n\n")
    for name in results.printed:
        print_table(results.readable(name), results.heading(name), decimals=3)
    print(*results.notes, "", results.headline, sep="\n")
    if args.out is not None:
        print(f"Report: {Path(args.out) / PAGE}")
