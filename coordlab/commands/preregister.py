"""Freeze a study's design, predictions, sample size and tests in a file; or check such a file.

Beside FILE goes a readable .html document, to attach on OSF or AsPredicted. The file's hash proves
a date only once it is lodged with a registry. --verify exits with status 2 if the file has been
edited, and with 1 if today's code predicts otherwise.

examples:
  coordlab preregister mind_reading --models tp,two_thirds --out plan.json
  coordlab preregister name_game --sample 12 --out names.json
  coordlab preregister --verify plan.json
"""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coordlab.options import add_overwrite_option, add_plan_options, changes, plan_options
from models.errors import InputError

if TYPE_CHECKING:
    from models.analysis.results import Results


def preregister(
    study: str,
    out: str | Path,
    *,
    changes: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    **plan: Any,
) -> "Results":
    """Write the frozen file and its document. The other options are the command's."""
    from coordlab.output import working
    from models.analysis.registration.catalog import protocol_for
    from models.analysis.registration.document import document
    from models.analysis.registration.freezing import as_text, freeze
    from models.analysis.report import check_free, standalone_page
    from models.studies import resolve

    file = Path(out).expanduser()
    if file.suffix.lower() != ".json":
        raise InputError(f"--out takes a name that ends in .json, not {file.name!r}")
    page = file.with_suffix(".html")
    check_free(file, page, overwrite=overwrite)
    protocol = protocol_for(resolve(study, changes), plan)
    with working("Predicting"):
        frozen = freeze(study, protocol)
        results = document(frozen, protocol)
        html = standalone_page(results)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(as_text(frozen), encoding="utf-8")
    page.write_text(html, encoding="utf-8")
    results.summary |= {"file": str(file), "document": str(page)}
    return results


def verify(file: str | Path) -> dict[str, Any]:
    """Check the hash, and recompute. `file` may be a preset's name, for the file that it ships."""
    from coordlab.output import working
    from models.analysis.registration.freezing import differences
    from models.predictions.frozen import locate, read_frozen

    frozen = read_frozen(locate(str(Path(file).expanduser()), Path()))
    with working("Recomputing"):
        found = differences(frozen)
    facts = {key: frozen[key] for key in ("hash", "study", "created_utc", "code_version")}
    return {"verified": not found, **facts, "differences": found}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("study", nargs="?", help="a preset, or a study in studies.toml")
    add("--out", metavar="FILE", help="the .json file to write")
    add("--verify", metavar="FILE", help="check a file's hash, and recompute its predictions")
    add("--hypothesis", metavar="TEXT", help="in your own words")
    add(
        "--sample",
        type=int,
        metavar="N",
        help="people, networks or games (default: enough to tell the first model from each other)",
    )
    add("--exclude", metavar="A,B", help="failed_attention (default), flagged, both, or none")
    add_plan_options(
        parser, "those to test, your hypothesis first (default: the game's usual ones)"
    )
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> int:
    from coordlab.output import print_json, print_results

    if args.verify and not (args.study or args.out):
        return _run_verify(args)
    if args.verify or not (args.study and args.out):
        raise InputError("give a study and --out FILE, or else only --verify FILE")
    own = {key: getattr(args, key) for key in ("hypothesis", "sample", "exclude", "overwrite")}
    results = preregister(args.study, args.out, changes=changes(args), **own | plan_options(args))
    if args.json:
        print_json(results.as_json())
        return 0
    print_results(results)
    print("Wrote {file} and {document}.".format(**results.summary))
    print(
        f'To hold sessions to it, give the study: preregistration = "{Path(args.out).as_posix()}"'
    )
    return 0


def _run_verify(args: argparse.Namespace) -> int:
    from coordlab.output import print_json

    found = verify(args.verify)
    if args.json:
        print_json(found)
    elif found["verified"]:
        print("The file matches its hash, {hash}, and its predictions recompute.".format(**found))
    else:
        print("The file matches its hash, but today's code predicts otherwise:")
        print(*found["differences"][:10], f"Differences: {len(found['differences']):,}", sep="\n")
    return int(not found["verified"])
