"""Freeze a study's design, predictions, sample size and tests in a file; or check such a file.

Beside FILE goes a readable .html document, to attach on OSF or AsPredicted. The file's hash proves
a date only once it is lodged with a registry. --verify exits with status 2 if the file has been
edited, and with 1 if today's code predicts otherwise.

Without --models, the game's usual ones are tested. Without --sample, there are enough people,
networks or games to tell the first model from each other. With neither --models nor --treatments, a
study's own treatments are all compared, and the sample is sized for that.

examples:
  coordlab preregister my_study --models tp,two_thirds --out plan.json
  coordlab preregister my_study --sample 12 --out plan.json
  coordlab preregister --verify plan.json
"""

from argparse import Namespace
from pathlib import Path
from typing import Annotated, Any

from coordlab import options as shared
from coordlab.inputs import as_path
from coordlab.output import print_json, print_results, reply, working
from coordlab.protocols import protocol_for, protocol_of
from coordlab.signatures import call, taken_by
from coordlab.studies import resolve
from models.analysis.registration.document import document
from models.analysis.registration.freezing import as_text, differences, freeze
from models.analysis.registration.plan import Plan
from models.analysis.report import check_free, standalone_page
from models.analysis.results import Results
from models.errors import InputError
from models.predictions.frozen import locate, read_frozen


def preregister(
    study: str,
    out: shared.File,
    *,
    models: Annotated[shared.Names, "those to test, your hypothesis first", "--models A,B"] = None,
    hypothesis: Annotated[str, "in your own words", "--hypothesis TEXT"] = "",
    sample: Annotated[int | None, "people, networks or games", "--sample N"] = None,
    exclude: Annotated[
        shared.Names, "failed_attention, flagged, both or none"
    ] = "failed_attention",
    treatments: shared.Treatments = None,
    outcome: shared.Outcome = None,
    power: shared.Power = 0.8,
    alpha: shared.Alpha = 0.05,
    runs: shared.PlanRuns = 500,
    seed: shared.Seed = 0,
    memory: shared.Memory = 12,
    memory_sd: shared.MemorySd = 2,
    update: shared.Update = "penalize",
    ties: shared.Ties = "recent",
    changes: shared.Changes = None,
    overwrite: shared.Overwrite = False,
) -> Results:
    """Write the frozen file and its document."""
    plan, file = taken_by(Plan, locals()), as_path(out)
    if file.suffix.lower() != ".json":
        raise InputError(f"--out takes a name that ends in .json, not {file.name!r}")
    page = file.with_suffix(".html")
    check_free(file, page, overwrite=overwrite)
    protocol = protocol_for(resolve(study, changes), plan)
    if not (models or treatments) and len(getattr(protocol.settings, "treatments", ())) > 1:
        every = list(dict.fromkeys(protocol.cells))
        protocol = protocol_for(protocol.settings, plan | {"treatments": every})
    with working("Predicting"):
        frozen = freeze(study, protocol)
        results = document(frozen, protocol)
        html = standalone_page(results)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(as_text(frozen), encoding="utf-8")
    page.write_text(html, encoding="utf-8")
    results.summary |= {"file": str(file), "document": str(page)}
    return results


def verify(file: shared.File) -> dict[str, Any]:
    """Check the hash, and recompute. `file` may be a preset's name, for the file that it ships."""
    frozen = read_frozen(locate(str(as_path(file)), Path()))
    with working("Recomputing"):
        found = differences(frozen, protocol_of(frozen))
    facts = {key: frozen[key] for key in ("hash", "study", "created_utc", "code_version")}
    return {"verified": not found, **facts, "differences": found}


def run(
    args: Namespace,
    study: Annotated[str | None, "a preset, or a study in studies.toml", "STUDY"] = None,
    out: Annotated[str | None, "the .json file to write", "--out FILE"] = None,
    file: Annotated[str | None, "check its hash, and recompute it", "--verify FILE"] = None,
) -> int:
    if file and not (study or out):
        return _print_verdict(args, verify(file))
    if file or not (study and out):
        raise InputError("give a study and --out FILE, or else only --verify FILE")
    results = call(preregister, args)
    if args.json:
        print_json(results.as_json())
    else:
        print_results(results)
        print("Wrote {file} and {document}.".format(**results.summary))
        print(f'To hold sessions to it, give the study: preregistration = "{Path(out).as_posix()}"')
    return 0


def _print_verdict(args: Namespace, found: dict[str, Any]) -> int:
    if not (changed := found["differences"]):
        reply(
            args,
            found,
            f"The file matches its hash, {found['hash']}, and its predictions recompute.",
        )
        return 0
    heading = "The file matches its hash, but today's code predicts otherwise:"
    reply(args, found, heading, *changed[:10], f"Differences: {len(changed):,}")
    return 1
