"""Work out the sample that the preregistered test needs, the people to recruit, and their cost.

Name two --models to tell apart, or two --treatments to compare. In the mind-reading game, --search
first finds the sequences that separate the two models best.

examples:
  coordlab power mind_reading --models tp,two_thirds --out power
  coordlab power name_game --models tp,luce --attrition 0.2
  coordlab power color_guess --models majority --treatments lattice,random
  coordlab power mind_reading --models tp,two_thirds --search --rounds 16 --ratio 5:8
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coordlab.options import add_overwrite_option, add_plan_options, changes, plan_options
from models.errors import InputError

if TYPE_CHECKING:
    from models.analysis.registration.protocol import Protocol
    from models.analysis.results import Results


def power(
    study: str,
    models: str | Sequence[str] | None = None,
    *,
    attrition: float = 0.1,
    surplus: float | None = None,
    platform_fee: float = 0,
    search: Mapping[str, Any] | None = None,
    changes: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **plan: Any,
) -> "Results":
    """`results.summary["participants"]` is the answer, and `results["curve"]` the power curve.

    `search` has `rounds`, `ratio` and `count`. The other options are the command's.
    """
    from coordlab.output import working
    from models.analysis.registration.budget import Allowances
    from models.analysis.registration.catalog import protocol_for
    from models.analysis.registration.planning import check_aim, plan_sample
    from models.analysis.report import check_room, write_report
    from models.studies import amend, resolve

    shares = {"attrition": attrition, "surplus": surplus, "platform_fee": platform_fee}
    allowances, plan = Allowances.checked(shares), plan | {"models": models}
    protocol = protocol_for(resolve(study, changes), plan)
    check_aim(protocol)
    if out is not None:
        check_room(Path(out).expanduser(), overwrite=overwrite)
    if sequences := search is not None and _search(protocol, search):
        conditions = {"conditions": {len(sequences[0]): sequences}}
        protocol = protocol_for(amend(protocol.settings, conditions), plan)
    with working("Working out power"):
        results = plan_sample(study, protocol, allowances)
    if sequences:
        toml = (
            f'[{study[:50]}_searched]\npreset = "{study}"\n'
            f"conditions.{len(sequences[0])} = {json.dumps(sequences)}"
        )
        results.summary |= {"sequences": sequences, "toml": toml}
        results.notes.insert(0, f"With the best sequences found: {', '.join(sequences)}.")
    if out is not None:
        write_report(results, Path(out).expanduser(), overwrite=overwrite)
    return results


def _search(protocol: "Protocol", wanted: Mapping[str, Any]) -> list[str]:
    from coordlab.output import progress_bar
    from models.analysis.registration.sequences import TRIES, best_sequences
    from models.games.mind_reading.sequences import Draw

    if protocol.settings.game != "mind_reading" or protocol.plan.treatments:
        raise InputError("--search is for two --models in the mind-reading game")
    if not {"rounds", "ratio"} <= wanted.keys():
        raise InputError("--search needs --rounds and --ratio, such as --rounds 16 --ratio 5:8")
    with progress_bar("Searching", TRIES) as advance:
        return best_sequences(Draw.checked(dict(wanted)), protocol.plan, advance)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", help="a preset, or a study in studies.toml")
    add_plan_options(parser, "the two to tell apart; with --treatments, the one that people follow")
    parser.add_argument("--out", metavar="DIR", help="write the power curve and the tables here")
    add_overwrite_option(parser)
    add = parser.add_argument_group("recruiting, each as a share").add_argument
    add("--attrition", type=float, default=0.1, help="who leave or are excluded (default: 0.1)")
    add("--surplus", type=float, help="extra, so that groups fill (default: 0.15; alone, 0)")
    add("--platform-fee", type=float, default=0, help="charged on top of pay (default: 0)")
    add = parser.add_argument_group("the mind-reading game").add_argument
    add("--search", action="store_true", help="find the sequences that separate the models best")
    add("--rounds", type=int, help="their length")
    add("--ratio", help="their ratio of red to total, such as 5:8")
    add("--count", type=int, help="how many (default: 3)")


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json, print_results

    given = vars(args)
    search = {key: given[key] for key in ("rounds", "ratio", "count") if given[key] is not None}
    if search and not args.search:
        raise InputError("--rounds, --ratio and --count go with --search; or use --set")
    passed_on = {key: given[key] for key in ("attrition", "surplus", "platform_fee", "overwrite")}
    results = power(
        args.study,
        search=search if args.search else None,
        changes=changes(args),
        out=args.out,
        **passed_on | plan_options(args),
    )
    if args.json:
        print_json(results.as_json())
        return
    print_results(results, args.out)
    if args.search:
        print("\nFor studies.toml:\n", results.summary["toml"], sep="\n")
