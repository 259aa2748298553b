"""Work out the sample that the preregistered test needs, the people to recruit, and their cost.

Name two --models to tell apart; or --treatments to compare, and perhaps the model that people
follow. Where a game plays scripted sequences, --search first finds those that separate the two
models best. --attrition, --surplus and --platform-fee are shares.

examples:
  coordlab power my_study --models tp,two_thirds --out power
  coordlab power my_study --models tp,luce --attrition 0.2
  coordlab power my_study --models majority --treatments lattice,random
  coordlab power my_study --models tp,two_thirds --search --rounds 16 --ratio 5:8
"""

from argparse import Namespace
from collections.abc import Mapping
from typing import Annotated, Any

from coordlab import options as shared
from coordlab.inputs import as_path
from coordlab.output import print_json, print_results, working
from coordlab.protocols import protocol_for
from coordlab.signatures import call, taken_by
from coordlab.studies import amend, resolve
from models.analysis.registration.budget import Allowances
from models.analysis.registration.plan import Plan
from models.analysis.registration.planning import check_aim, plan_sample
from models.analysis.report import check_room, write_report
from models.analysis.results import Results
from models.errors import InputError


def power(
    study: shared.Study,
    models: Annotated[shared.Names, "the two to tell apart", "--models A,B"] = None,
    *,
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
    attrition: Annotated[float, "recruits who leave or are excluded"] = 0.1,
    surplus: Annotated[float | None, "extra, so that groups fill (default: 0.15; alone, 0)"] = None,
    platform_fee: Annotated[float, "charged on top of pay"] = 0,
    search: Annotated[bool | Mapping[str, Any] | None, "find the best sequences first"] = None,
    rounds: Annotated[int | None, "their length"] = None,
    ratio: Annotated[str | None, "their ratio of red to total, such as 5:8"] = None,
    count: Annotated[int | None, "how many of them (default: 3)"] = None,
    out: shared.Report = None,
    overwrite: shared.Overwrite = False,
) -> Results:
    """`results.summary["participants"]` is the answer, and `results["curve"]` the power curve.

    `search` is True, or itself holds `rounds`, `ratio` and `count`.
    """
    plan, allowances = taken_by(Plan, locals()), Allowances.checked(taken_by(Allowances, locals()))
    wanted = _to_search(search, rounds=rounds, ratio=ratio, count=count)
    protocol = protocol_for(resolve(study, changes), plan)
    check_aim(protocol)
    if folder := as_path(out):
        check_room(folder, overwrite=overwrite)
    found = None
    if wanted is not None:
        if not hasattr(protocol, "search") or protocol.plan.treatments:
            raise InputError("--search is for two --models, in a game with scripted sequences")
        found = protocol.search(study, wanted)
        protocol = protocol_for(amend(protocol.settings, found.changes), plan)
    with working("Working out power"):
        results = plan_sample(study, protocol, allowances)
    if found:
        results.summary |= found.summary
        results.notes.insert(0, found.note)
    if folder:
        write_report(results, folder, overwrite=overwrite)
    return results


def _to_search(search: bool | Mapping[str, Any] | None, **given: Any) -> dict[str, Any] | None:
    wanted = {name: value for name, value in given.items() if value is not None}
    if isinstance(search, Mapping):
        return wanted | dict(search)
    if wanted and not search:
        raise InputError("--rounds, --ratio and --count go with --search; or use --set")
    return wanted if search else None


def run(args: Namespace) -> None:
    results = call(power, args)
    if args.json:
        print_json(results.as_json())
        return
    print_results(results, args.out)
    if args.search:
        print("\nFor studies.toml:\n", results.summary["toml"], sep="\n")
