"""List what is not ready for launch. The exit status is 0 if all is fit, and 1 if not.

It looks at storage and secrets, and then at STUDY, or else at every study in studies.toml that is
not a demo: consent text, contact, completion codes, the time to tell Prolific, pay rate, files and
preregistration. Run it where the server runs. It changes nothing.

example: coordlab check my_study --minutes 12
"""

from argparse import Namespace
from typing import Annotated

from coordlab.options import Changes, Data
from coordlab.output import frame, reply
from coordlab.readiness import host, pay_rate, wording
from coordlab.readiness.finding import Finding
from coordlab.server.store import Store
from coordlab.signatures import call, for_python
from coordlab.studies import load_studies, presets, resolve
from models.errors import InputError
from models.text_files import studies_file


@for_python(frame)
def check(
    study: Annotated[str | None, "default: all of your own", "STUDY"] = None,
    data: Data = None,
    *,
    minutes: Annotated[float | None, "the median time in a pilot (default: an estimate)"] = None,
    changes: Changes = None,
) -> list[Finding]:
    """A row for each check. All is fit to launch if no `status` is "fail"."""
    if minutes is not None and not 0.1 <= minutes <= 1440:
        raise InputError(f"minutes must be from 0.1 to 1,440, not {minutes:g}")
    store = Store.from_environment(data)
    found = [host.check_storage(store), host.check_secrets(store)]
    studies = load_studies()
    own = [name for name, its in studies.items() if name not in presets() and not its.demo]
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


def run(args: Namespace) -> int:
    found, lines = call(check, args), []
    for study in dict.fromkeys(finding.study for finding in found):
        own = (f"  {f.status:6}{f.item:17}{f.detail}\n" for f in found if f.study == study)
        lines += [study or "This server", "".join(own)]
    failures = sum(finding.status == "fail" for finding in found)
    verdict = f"Not fit to launch: {failures} to mend." if failures else "Fit to launch."
    reply(args, {"fit": not failures, "checks": [f._asdict() for f in found]}, *lines, verdict)
    return 1 if failures else 0
