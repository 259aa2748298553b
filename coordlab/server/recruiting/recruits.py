"""Who a participant is to whoever recruited them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from coordlab.engine.person import Person
from coordlab.engine.settings import StudySettings
from coordlab.server.otree_internals.labels import read_labels
from coordlab.server.recruiting.schema import RECRUITS, transaction
from coordlab.server.store import Store

# oTree's admin pages and exports show labels unescaped, so only plain ones are let in.
LABEL = re.compile(r"\w[\w .@+-]{0,99}")
PROLIFIC_ID = re.compile(r"[0-9a-f]{24}", re.IGNORECASE)
COMPLETION_URL = "https://app.prolific.com/submissions/complete?cc="


@dataclass(frozen=True)
class Recruit:
    id: str = ""  # a Prolific ID, a seat, or any other label
    route: str = "cash"  # or "prolific", "preview" or "forgotten"
    prolific_study: str = ""
    submission: str = ""


def prolific_pays_fee(person: Person, settings: StudySettings) -> bool:
    """The finishers' code gets a submission approved. Any other gets it returned, unpaid."""
    return person.completion_code(settings) == settings.code_finished


def from_prolific(given: str, study: str, submission: str) -> Recruit:
    """Researchers try their link with any word for an ID. Prolific would refuse to pay it."""
    route = "prolific" if PROLIFIC_ID.fullmatch(given) else "preview"
    return Recruit(given, route, study, submission)


def note_recruit(store: Store, participant: str, recruit: Recruit | None) -> None:
    with transaction(store) as database:
        database.execute(RECRUITS.delete().where(RECRUITS.c.participant == participant))
        if recruit:
            row = {name: getattr(recruit, name) for name in ("id", "prolific_study", "submission")}
            database.execute(RECRUITS.insert(), participant=participant, **row)


def recruit_of(store: Store, participant: str, label: str | None) -> Recruit:
    with transaction(store) as database:
        row = database.execute(RECRUITS.select(RECRUITS.c.participant == participant)).first()
    return _recruit((label or "").strip(), row)


def read_recruits(store: Store, sessions: Sequence[str] | None = None) -> dict[str, Recruit]:
    """By participant code. Our own rows outlast a session that is deleted in oTree's admin."""
    labels = read_labels(store, sessions)
    with transaction(store) as database:
        rows = {row.participant: row for row in database.execute(RECRUITS.select())}
    return {code: _recruit(labels.get(code), rows.get(code)) for code in labels.keys() | rows}


def _recruit(label: str | None, row: Sequence[str] | None) -> Recruit:
    if row:
        _, known_as, study, submission = row
        if not known_as:
            return Recruit(route="forgotten")
        if label in (None, known_as):  # else oTree never stored that arrival, and reused the place
            return from_prolific(known_as, study, submission)
    # Prolific's participants may also come through one of oTree's own links.
    return Recruit(label or "", "prolific" if PROLIFIC_ID.fullmatch(label or "") else "cash")
