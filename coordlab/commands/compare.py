"""Compare data with the models' predictions.

Pilot, demo and rehearsal rows are never pooled with live ones; --source chooses among them.

PATH is an export folder, one CSV file from it or from oTree's admin, the threshold paper's data
file or data/MR folder, or, with --columns, other labs' tables with a row per choice of a name.
--blanks, --remember-first, --models and --runs concern games in which players choose names.

--columns gives another lab's headings for player, round, name and partner_name; and if it has
them, for group, partner and role.

examples:
  coordlab compare out
  coordlab compare out --prereg plan.json --out report
  coordlab compare published/data/MR --memory 10 --out report
  coordlab compare published/data --blanks name --models tp,optimize
  coordlab compare runs --missing nan \\
      --columns player=id,round=TrialNumber,name=Response,partner_name=partner_response
"""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from coordlab import options as shared
from coordlab.catalog import find_game, load_games
from coordlab.inputs import FilesOrFrames, as_path
from coordlab.output import print_json, print_results, progress_bar
from coordlab.signatures import call, taken_by
from models.analysis.comparison import compare_path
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
    remember_first: Annotated[bool, "memory starts with one's own first name, as in bots"] = False,
    models: Annotated[shared.Names, "rules to replay, built in or your own", "--models A,B"] = None,
    columns: Annotated[
        str | Mapping[str, str] | None, "another lab's headings", "--columns OURS=THEIRS,..."
    ] = None,
    missing: Annotated[shared.Names, "how that lab spells no answer", "--missing WORD,..."] = None,
    runs: Annotated[int, "for each predicted range; 0 skips"] = 200,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = None,
    source: Annotated[shared.Source | None, "rows to analyse (default: live, if any are)"] = None,
    game: Annotated[str | None, "which game to analyse, if PATH holds several"] = None,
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
    models = _listed(models) if isinstance(models, str) else models
    missing = _listed(missing) if isinstance(missing, str) else missing
    columns = _mapping(columns) if isinstance(columns, str) else columns or {}
    options = Options(**taken_by(Options, locals()), progress=progress_bar)
    if prereg is None:
        analyses = {one.name: one.load("analysis") for one in load_games().values() if one.analysis}
        results = compare_path(as_path(path), options, analyses, game)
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


def _listed(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(","))))


def _mapping(text: str) -> dict[str, str]:
    pairs = [piece.partition("=") for piece in _listed(text)]
    mapping = {ours.strip().lower(): theirs.strip() for ours, _, theirs in pairs}
    if len(mapping) < len(pairs) or not all(mapping.values()):
        raise InputError(f"write --columns as player=id,round=Trial and so on, not {text!r:.80}")
    return mapping


def run(args: Namespace) -> None:
    results = call(compare, args)
    if args.json:
        print_json(results.as_json())
    else:
        print_results(results, args.out)
