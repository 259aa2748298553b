"""Reproduce the threshold paper's Figs. 2 to 5 and the colour paper's comparison of rules.

The report sets each published number beside ours, and explains each difference. DATA_DIR is a
clone of the threshold paper's repository, or its data folder. Without it, only simulations are run.

examples:
  coordlab reproduce --out report
  coordlab reproduce their-repository --runs 3000 --out report
"""

from argparse import Namespace
from textwrap import fill
from typing import Annotated

from coordlab.inputs import as_path
from coordlab.options import Folder, Jobs, Overwrite, Report, Seed
from coordlab.output import print_json, print_results, print_table, progress_bar
from coordlab.signatures import call
from models.analysis.options import Options
from models.analysis.report import check_room, write_report
from models.analysis.reproduction import reproduce_papers
from models.analysis.results import Results


def reproduce(
    data_dir: Annotated[Folder | None, "the authors' repository or data folder", "DATA_DIR"] = None,
    *,
    out: Report = None,
    runs: Annotated[int, "per simulation; the paper has 3000"] = 1000,
    seed: Seed = 0,
    jobs: Jobs = None,
    overwrite: Overwrite = False,
) -> Results:
    """Reproduce both papers, and write a report to `out` if given.

    `results["claims"]` is a DataFrame of every published number, ours, and why any differs.
    """
    if folder := as_path(out):
        check_room(folder, overwrite=overwrite)
    options = Options(runs=runs, seed=seed, jobs=jobs, progress=progress_bar)
    results = reproduce_papers(as_path(data_dir), options)
    if folder:
        write_report(results, folder, overwrite=overwrite)
    return results


def run(args: Namespace) -> None:
    results = call(reproduce, args)
    if args.json:
        print_json(results.as_json())
        return
    claims = results.readable("claims")
    print_table(claims.drop(columns="why"), results.title)
    for why, rows in claims[~claims["agrees"]].groupby("why", sort=False):
        print(fill(f"{'; '.join(rows['quantity'])}. {why}", 100), end="\n\n")
    print_results(results, args.out)
