"""Estimate a model's parameters from people's choices, by maximum likelihood.

PATH is anything that `coordlab compare` reads. A rule is fitted in the parameters that it declares.
One that declares none is fitted in memory, habit and slips, and a mixture in its shares too.

--out writes the model to a file. Its path then serves wherever a model is named, and so does NAME
if the file is rules/NAME.json.

examples:
  coordlab fit out --out rules/pilot.json --report report
  coordlab fit out --model tp --free habit,lapse --memory 10
  coordlab fit out --model tp+imitate
"""

from argparse import Namespace
from typing import Annotated

from coordlab import options as shared
from coordlab.catalog import load_games
from coordlab.inputs import FilesOrFrames, as_list, as_mapping, as_path
from coordlab.output import print_json, print_results, progress_bar
from coordlab.signatures import call, taken_by
from models.analysis.comparison import analyse_path
from models.analysis.fitting.results import Fit
from models.analysis.options import Options
from models.analysis.report import check_free, check_room, write_report
from models.errors import InputError
from models.learners.catalog import check_usable


def fit(
    path: Annotated[FilesOrFrames, "a file or folder of data", "PATH"],
    *,
    model: Annotated[str | None, "a rule, or a mixture as A+B (default: the game's own)"] = None,
    free: Annotated[
        shared.Names, "fit these parameters in place of the usual", "--free A,B"
    ] = None,
    memory: Annotated[int, "memory size, where it is not fitted"] = 12,
    update: shared.Update = "penalize",
    ties: shared.Ties = "recent",
    remember_first: shared.RememberFirst = False,
    columns: shared.Columns = None,
    missing: shared.Missing = None,
    seed: shared.Seed = 0,
    source: shared.WhichSource = None,
    game: shared.WhichGame = None,
    out: Annotated[shared.File | None, "write the fitted model here", "--out FILE.json"] = None,
    report: Annotated[shared.Folder | None, "write a report with figures", "--report DIR"] = None,
    overwrite: shared.Overwrite = False,
) -> Fit:
    """Fit a model, and write it to `out` and a report to `report` if given.

    `results["parameters"]` is a DataFrame of estimates and intervals, and `results.summary` has the
    losses. `path` may also be a DataFrame, or several by name.
    """
    file, folder = as_path(out), as_path(report)
    if file:  # before the long work
        check_usable(file)
        check_free(file, overwrite=overwrite)
    if folder:
        check_room(folder, overwrite=overwrite)
    learner = {"memory": memory, "update": update, "ties": ties}
    free, missing, columns = as_list(free), as_list(missing), as_mapping(columns)
    options = Options(**taken_by(Options, locals()), progress=progress_bar)
    results: Fit = analyse_path(as_path(path), options, load_games().analyses(), game, "fit")
    if folder:
        write_report(results, folder, overwrite=overwrite)
    if file:
        if not results.model:
            raise InputError(f"there is no model to write. {results.headline}")
        results.model.write(file)
    return results


def run(args: Namespace) -> None:
    results = call(fit, args)
    if args.json:
        print_json(results.as_json())
        return
    print_results(results, args.report)
    if args.out is not None:
        print(f"Model: {args.out}")
