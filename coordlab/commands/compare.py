"""Compare data with the models' predictions.

Pilot, demo and rehearsal rows are never pooled with live ones; --source chooses among them.

PATH is an export folder, one CSV file from it or from oTree's admin, the threshold paper's data
file or data/MR folder, or, with --columns, other labs' tables with a row per choice of a name.
--blanks, --remember-first, --models and --runs concern games in which players choose names.

--columns gives another lab's headings for player, round, name and partner_name; and if it has
them, for group, partner, role and treatment.

examples:
  coordlab compare out
  coordlab compare out --prereg plan.json --out report
  coordlab compare published/data/MR --memory 10 --out report
  coordlab compare published/data --blanks name --models tp,optimize
  coordlab compare runs --missing nan \\
      --columns player=id,round=TrialNumber,name=Response,partner_name=partner_response
"""

from argparse import Namespace
from pathlib import Path
from typing import Annotated, Any

from coordlab import options as shared
from coordlab.catalog import find_game, load_games
from coordlab.inputs import FilesOrFrames, as_list, as_mapping, as_path
from coordlab.output import print_json, print_results, progress_bar
from coordlab.signatures import call, taken_by
from models.analysis.comparison import analyse_path
from models.analysis.options import Options
from models.analysis.report import write_report
from models.analysis.results import Results
from models.errors import InputError


def compare(
    path: Annotated[FilesOrFrames, "a file or folder of data", "PATH"],
    *,
    memory: shared.Memory = 12,
    memory_sd: shared.MemorySd = 2,
    update: shared.Update = "penalize",
    ties: shared.Ties = "recent",
    blanks: Annotated[str, "no answer: skip, or name, as the paper did"] = "skip",
    remember_first: shared.RememberFirst = False,
    models: Annotated[shared.Names, "rules to replay, built in or your own", "--models A,B"] = None,
    columns: shared.Columns = None,
    missing: shared.Missing = None,
    runs: Annotated[int, "for each predicted range; 0 skips"] = 200,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = None,
    source: shared.WhichSource = None,
    game: shared.WhichGame = None,
    prereg: Annotated[
        shared.File | None, "run this plan's tests, or a preset's", "--prereg FILE"
    ] = None,
    out: shared.Report = None,
    overwrite: shared.Overwrite = False,
) -> Results:
    """Compare data with the models, and write a report to `out` if given.

    `path` may also be a DataFrame, or several by name, as `coordlab.export()` returns them.
    `results["models"]` and the rest of `results.tables` are DataFrames, and
    `results.figure(name)` draws one of `results.figures` with matplotlib.
    """
    learner = {"memory": memory, "memory_sd": memory_sd, "update": update, "ties": ties}
    models, missing, columns = as_list(models), as_list(missing), as_mapping(columns)
    options = Options(**taken_by(Options, locals()), progress=progress_bar)
    if prereg is None:
        results: Results = analyse_path(as_path(path), options, load_games().analyses(), game)
    else:
        results = _against_plan(as_path(path), as_path(prereg), options)
    if out is not None:
        write_report(results, as_path(out), overwrite=overwrite)
    return results


def _against_plan(data: Any, file: Path, options: Options) -> Results:
    from coordlab.protocols import protocol_of
    from models.analysis.registration.plan import Plan
    from models.analysis.registration.report import compare_registered
    from models.predictions.frozen import locate, read_frozen

    changed = options.learner != Plan.model_validate({}).learner or options.blanks != "skip"
    if changed or options.remember_first or options.models or options.columns:
        raise InputError("a preregistration fixes the models and their options; drop those options")
    frozen = read_frozen(locate(str(file), Path()))
    protocol, analysis = protocol_of(frozen), find_game(frozen["game"]).load("analysis")
    return compare_registered(data, frozen, protocol, analysis, options)


def run(args: Namespace) -> None:
    results = call(compare, args)
    if args.json:
        print_json(results.as_json())
    else:
        print_results(results, args.out)
