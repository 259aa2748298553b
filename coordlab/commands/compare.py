"""Compare data with the models' predictions.

It knows the mind-reading, name and colour games. Pilot, demo and rehearsal rows are never pooled
with live ones; --source chooses among them.

PATH is an export folder, one CSV file from it or from oTree's admin, the published name-game file
or data/MR folder, or, with --columns, other labs' name games in tables with a row per choice.

examples:
  coordlab compare out
  coordlab compare out --prereg plan.json --out report
  coordlab compare name-game/data/MR --memory 10 --out report
  coordlab compare name-game/data --blanks name --models tp,optimize
  coordlab compare runs --missing nan \\
      --columns player=id,round=TrialNumber,name=Response,partner_name=partner_response
"""

import argparse
from collections.abc import Mapping, Sequence
from inspect import getfullargspec
from pathlib import Path
from typing import TYPE_CHECKING

from coordlab.options import add_learner_options, add_overwrite_option
from models.errors import InputError

if TYPE_CHECKING:
    from models.analysis.options import Options
    from models.analysis.results import Results


def compare(
    path: str | Path,
    *,
    memory: float = 12,
    memory_sd: float = 2,
    update: str = "penalize",
    ties: str = "recent",
    blanks: str = "skip",
    remember_first: bool = False,
    models: str | Sequence[str] | None = None,
    columns: str | Mapping[str, str] | None = None,
    missing: str | Sequence[str] | None = None,
    runs: int = 200,
    seed: int = 0,
    jobs: int | None = None,
    source: str | None = None,
    game: str | None = None,
    prereg: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
) -> "Results":
    """Compare the data in a file or folder with the models, and write a report to `out` if given.

    `results["models"]` and the rest of `results.tables` are DataFrames, and
    `results.figure("final_answers")` is a matplotlib figure.
    """
    from coordlab.output import progress_bar
    from models.analysis.comparison import compare_path
    from models.analysis.options import Options

    learner = {"memory": memory, "memory_sd": memory_sd, "update": update, "ties": ties}
    options = Options(
        source,
        learner,
        models=_listed(models) if isinstance(models, str) else models,
        blanks=blanks,
        remember_first=remember_first,
        columns=_mapping(columns) if isinstance(columns, str) else columns or {},
        missing=_listed(missing) if isinstance(missing, str) else missing,
        runs=runs,
        seed=seed,
        jobs=jobs,
        progress=progress_bar,
    )
    if prereg is None:
        results = compare_path(Path(path).expanduser(), options, game)
    else:
        results = _against_plan(Path(path).expanduser(), Path(prereg), options)
    if out is not None:
        from models.analysis.report import write_report

        write_report(results, Path(out).expanduser(), overwrite=overwrite)
    return results


def _against_plan(path: Path, file: Path, options: "Options") -> "Results":
    from models.analysis.registration.plan import Plan
    from models.analysis.registration.report import compare_registered
    from models.predictions.frozen import locate, read_frozen

    changed = options.learner != Plan.model_validate({}).learner or options.blanks != "skip"
    if changed or options.remember_first or options.models or options.columns:
        raise InputError("a preregistration fixes the models and their options; drop those options")
    frozen = read_frozen(locate(str(file.expanduser()), Path()))
    return compare_registered(path, frozen, options)


def _listed(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(","))))


def _mapping(text: str) -> dict[str, str]:
    pairs = [piece.partition("=") for piece in _listed(text)]
    mapping = {ours.strip().lower(): theirs.strip() for ours, _, theirs in pairs}
    if len(mapping) < len(pairs) or not all(mapping.values()):
        raise InputError(f"write --columns as player=id,round=Trial and so on, not {text!r:.80}")
    return mapping


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file or folder of data")
    add_learner_options(parser)
    parser.add_argument(
        "--source",
        choices=["live", "pilot", "demo", "rehearsal", "published", "external"],
        help="which rows to analyse (default: live, if there are any)",
    )
    parser.add_argument("--game", help="which game to analyse, if PATH holds several")
    parser.add_argument(
        "--prereg", metavar="FILE", help="run the tests of this frozen file, or of a preset's"
    )
    parser.add_argument("--out", metavar="DIR", help="write a report, figures and tables here")
    add_overwrite_option(parser)
    add = parser.add_argument_group("the name game").add_argument
    add("--blanks", default="skip", help="no answer: skip (default), or name, as the paper did")
    add(
        "--remember-first",
        action="store_true",
        help="start each memory with the player's own first name, as bots and simulations do",
    )
    add("--models", metavar="A,B", help="which rules to replay, built in or your own")
    add(
        "--columns",
        metavar="OURS=THEIRS,...",
        help="another lab's headings for player, round, name and partner_name; "
        "and if it has them, group, partner and role",
    )
    add("--missing", metavar="WORD,...", help="how that table spells no answer")
    add("--runs", type=int, default=200, help="for each predicted range; 0 skips (default: 200)")
    add("--seed", type=int, default=0, help="for resampling and simulation (default: 0)")
    add("--jobs", type=int, help="threads to use (default: one per core)")


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json, print_results

    given = {name: getattr(args, name) for name in getfullargspec(compare).kwonlyargs}
    results = compare(args.path, **given)
    if args.json:
        print_json(results.as_json())
    else:
        print_results(results, args.out)
