"""List what is not ready for launch. The exit status is 0 if all is fit, and 1 if not.

It looks at storage and secrets, and then at STUDY, or else at every study in studies.toml that is
not a demo: consent text, contact, completion codes, the time to tell Prolific, pay rate, files and
preregistration. Run it where the server runs. It changes nothing.

example: coordlab check my_study --minutes 12
"""

import argparse
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coordlab.options import add_data_option, add_set_option, changes
from coordlab.readiness.finding import Finding
from models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", nargs="?", metavar="STUDY", help="default: all of your own")
    parser.add_argument(
        "--minutes", type=float, help="the median time in a pilot (default: an estimate)"
    )
    add_data_option(parser)
    add_set_option(parser)


def run(args: argparse.Namespace) -> int:
    found = _findings(args.study, args.data, args.minutes, changes(args))
    failures = sum(finding.status == "fail" for finding in found)
    # Plain printing, because a Heroku dyno has only the server's libraries.
    if args.json:
        print(json.dumps({"fit": not failures, "checks": [f._asdict() for f in found]}, indent=2))
    else:
        for study in dict.fromkeys(finding.study for finding in found):
            lines = [f"  {f.status:6}{f.item:17}{f.detail}" for f in found if f.study == study]
            print(study or "This server", *lines, "", sep="\n")
        print(f"Not fit to launch: {failures} to mend." if failures else "Fit to launch.")
    return 1 if failures else 0


def check(
    study: str | None = None,
    data: str | Path | None = None,
    *,
    minutes: float | None = None,
    changes: Mapping[str, Any] | None = None,
) -> "pd.DataFrame":
    """A row for each check. All is fit to launch if no `status` is "fail"."""
    import pandas as pd

    return pd.DataFrame(_findings(study, data, minutes, changes or {}))


def _findings(
    study: str | None, data: str | Path | None, minutes: float | None, changes: Mapping[str, Any]
) -> list[Finding]:
    from coordlab.readiness import host, pay_rate, wording
    from models.presets import PRESETS
    from models.studies import load_studies, resolve
    from models.text_files import studies_file
    from study.store import Store

    if minutes is not None and not 0.1 <= minutes <= 1440:
        raise InputError(f"minutes must be from 0.1 to 1,440, not {minutes:g}")
    store = Store.from_environment(data)
    found = [host.check_storage(store), host.check_secrets(store)]
    studies = load_studies()
    own = [name for name, its in studies.items() if name not in PRESETS and not its.demo]
    found += [
        Finding("studies", "warn" if study else "fail", why) for why in studies.broken.values()
    ]
    if not (names := [study] if study else own) and not studies.broken:
        found.append(Finding("studies", "fail", f"{studies_file()} has no study of your own"))
    for name in names:
        settings = resolve(name, changes)
        checked = (
            wording.check_marking(settings),
            wording.check_consent(settings),
            wording.check_contact(settings),
            wording.check_codes(settings),
            *pay_rate.check_time_and_pay(settings, minutes),
            *wording.check_materials(settings),
        )
        found += [finding._replace(study=name) for finding in checked]
    return found
