"""What a study tells its participants, and what it promised in advance."""

from collections.abc import Iterator

from coordlab.engine.settings import CONSENT, StudySettings
from coordlab.readiness.finding import Finding
from coordlab.server.materials import PLAN, gather
from coordlab.server.registration import hold_to_plan
from models.errors import InputError
from models.learners.own_files import file_name

CODES = {
    name: field.default
    for name, field in StudySettings.model_fields.items()
    if name.startswith("code_")
}


def check_marking(settings: StudySettings) -> Finding:
    if settings.demo:
        return Finding("data", "fail", "demo is on, so its data would not count as research")
    if settings.pilot:
        return Finding("data", "warn", "pilot is on, so analysis will leave its data out")
    return Finding("data", "ok", "counts as research data")


def check_consent(settings: StudySettings) -> Finding:
    if settings.consent_text.split() == CONSENT.split():
        return Finding("consent", "fail", "consent_text is the placeholder; put in your own")
    return Finding("consent", "ok", "your own text")


def check_contact(settings: StudySettings) -> Finding:
    if not settings.contact:
        return Finding("contact", "fail", "set contact, so that participants can reach you")
    return Finding("contact", "ok", " ".join(settings.contact.split()))


def check_codes(settings: StudySettings) -> Finding:
    codes = {name: getattr(settings, name) for name in CODES}
    if settings.labels_are_seats:
        return Finding("codes", "ok", "not needed in a lab")
    if left := [name for name, code in codes.items() if code.upper() == CODES[name]]:
        return Finding("codes", "fail", f"replace the placeholder in {', '.join(left)}")
    if list(codes.values()).count(settings.code_finished) > 1:
        return Finding("codes", "warn", "people who do not finish also get code_finished")
    return Finding("codes", "ok", "your own")


def check_materials(settings: StudySettings) -> Iterator[Finding]:
    """Its rules and pictures, and its preregistration, as creating a session would."""
    try:
        materials = gather(settings.model_copy(update={PLAN: ""}))
    except InputError as error:
        yield Finding("files", "fail", str(error))
        return
    if named := [*(file_name(*one) for one in materials.rules.items()), *materials.files]:
        yield Finding("files", "ok", f"each session stores {', '.join(named)}")
    yield _check_preregistration(settings)


def _check_preregistration(settings: StudySettings) -> Finding:
    try:
        registered = hold_to_plan(settings, settings, gather(settings), for_real=True)
    except InputError as error:
        return Finding("preregistration", "fail", str(error))
    if departures := registered.get("departures"):
        return Finding("preregistration", "warn", f"departs, as marked: {'; '.join(departures)}")
    detail = f"matches {settings.preregistration}" if registered else "none is named"
    return Finding("preregistration", "ok", detail)
