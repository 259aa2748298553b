"""What each person is owed, and whether it has been issued. It is read from the log."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median
from typing import Any

from coordlab.engine import events
from coordlab.engine.person import Person
from coordlab.engine.records import Record, Unreadable, reading_one_session
from coordlab.engine.settings import StudySettings
from coordlab.server.recruiting.recruits import Recruit, prolific_pays_fee, read_recruits
from coordlab.server.recruiting.schema import APPROVED, EVENTS, PAYOUTS, has_log, transaction
from coordlab.server.store import Store
from models.errors import InputError

# No game needs replaying: these events settle every amount.
PERSONAL = (
    *(events.Opened, events.Arrived, events.Consented, events.QuizAnswered),
    *(events.Started, events.Left, events.CameBack, events.Debriefed),
)
LATE = "+fee"  # ends the key of a second payout
REVIEW_SECONDS = 21 * 86_400  # Prolific then approves a submission that nobody has reviewed

SUMMARY_AMOUNTS = ("due", "issued", "fee_per_hour", "total_per_hour")


@dataclass(frozen=True)
class Payment:
    """One person in one session. Amounts are in cents."""

    study: str
    session: str
    source: str
    participant: str
    seated: bool  # their ID names a seat
    consented: bool
    qualified: bool
    outcome: str
    completion_code: str
    approved: bool  # Prolific itself pays their fee
    currency: str
    fee: int
    bonus: int
    minutes: float | None
    id: str
    route: str
    prolific_study: str
    submission: str
    to_pay: int  # the total, less a fee that Prolific pays
    left: float | None  # Unix time
    came_back: bool  # after they were sent away, which may have earned them the fee
    late: bool = False  # it is only that fee, and the rest is in an earlier batch
    batch: int | None = None
    issued: float | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.session, self.participant + LATE if self.late else self.participant

    @property
    def total(self) -> int:
        return self.fee + self.bonus

    @property
    def real(self) -> bool:
        return self.source in ("live", "pilot") and self.route != "preview"

    @property
    def status(self) -> str:
        if self.batch:
            return "issued"
        if not self.real:
            return "preview" if self.route == "preview" else self.source
        if self.route == "forgotten":
            return "forgotten"
        return "due" if self.outcome else "in_progress"

    @property
    def on_prolific(self) -> str:
        """What the researcher does with their submission."""
        if self.route != "prolific" or not (self.outcome and self.real):
            return ""
        return "approve" if self.approved else "ask to return"

    @property
    def review_by(self) -> float | None:
        """When Prolific would approve them unasked, and so pay a fee that is in their bonus."""
        asked = self.on_prolific == "ask to return"
        return self.left + REVIEW_SECONDS if asked and self.left else None


class Payments(list[Payment]):
    def __init__(self) -> None:
        self.unreadable: dict[str, str] = {}  # why, by session. Their people are not in the list.


def read_payments(store: Store, sessions: Sequence[str] | None = None) -> Payments:
    query = EVENTS.select(EVENTS.c.kind.in_([event.kind for event in PERSONAL]))
    if sessions:
        query = query.where(EVENTS.c.session.in_(sessions))
    with transaction(store) as database:
        rows = database.execute(query.order_by("session", "seq")) if has_log(database) else ()
        logs = [list(log) for _, log in groupby(map(Record._make, rows), lambda r: r.session)]
        payouts = {(r.session, r.participant): r for r in database.execute(PAYOUTS.select())}
        approved = {code for (code,) in database.execute(APPROVED.select())}
    if unknown := set(sessions or ()) - {log[0].session for log in logs}:
        raise InputError(f"nobody has opened a session {min(unknown)!r}")
    recruits = read_recruits(store, sessions)  # after the log, so that it knows everyone in it
    payments = Payments()
    for log in sorted(logs, key=lambda log: log[0].time):
        try:
            with reading_one_session():
                earned = list(_payments(log, recruits, approved))
        except Unreadable as error:
            payments.unreadable[log[0].session] = str(error)
        else:
            payments += (part for payment in earned for part in _as_issued(payment, payouts))
    return payments


def _as_issued(payment: Payment, payouts: Mapping[tuple[str, str], Any]) -> Iterator[Payment]:
    if (payout := payouts.get(payment.key)) is None:
        yield payment
        return
    first_and_short = payment.came_back and not payment.late and payment.to_pay > payout.to_pay
    late_fee = payment.to_pay - payout.to_pay if first_and_short else 0
    as_stored = {**payout, "participant": payment.participant}
    yield replace(payment, fee=payment.fee - late_fee, **as_stored)
    if late_fee:
        rest = replace(payment, late=True, fee=late_fee, bonus=0, to_pay=late_fee)
        yield from _as_issued(rest, payouts)


def _payments(
    log: list[Record], recruits: dict[str, Recruit], known_approved: set[str]
) -> Iterator[Payment]:
    opened = log[0].event()
    assert isinstance(opened, events.Opened)
    # Only those that every study has, so that people can be paid even if their game is gone.
    common = opened.settings.keys() & StudySettings.model_fields.keys()
    settings = StudySettings.model_validate({name: opened.settings[name] for name in common})
    for person, steps in _people(log[1:], settings):
        recruit, by_kind = recruits.get(person.code, Recruit()), {s.kind: s for s in steps}
        approved = person.code in known_approved or (
            recruit.route == "prolific" and prolific_pays_fee(person, settings)
        )
        yield Payment(
            study=opened.study,
            session=log[0].session,
            source=opened.source,
            participant=person.code,
            seated=settings.labels_are_seats,
            consented=person.consented,
            qualified=person.qualified,
            outcome=person.outcome or "",
            completion_code=person.completion_code(settings),
            approved=approved,
            currency=settings.currency,
            fee=person.fee(settings),
            bonus=person.bonus,
            minutes=steps[-1].seconds_since(steps[0]) / 60 if person.outcome else None,
            to_pay=person.bonus if approved else person.total(settings),
            left=by_kind[events.Left.kind].time if person.outcome else None,
            came_back=events.CameBack.kind in by_kind,
            **vars(recruit),
        )


def _people(log: list[Record], settings: StudySettings) -> Iterator[tuple[Person, list[Record]]]:
    """Qualities, with their steps from their arrival on."""
    people, steps = dict[str, Person](), defaultdict[str, list[Record]](list)
    for record in log:
        event: Any = record.event()
        if isinstance(event, events.Arrived):
            people[event.person] = Person(event.person)
        for code in event.people if isinstance(event, events.Started) else [event.person]:
            people[code].apply(event, settings)
            steps[code].append(record)
    return ((person, steps[code]) for code, person in people.items())


def summarise(payments: Iterable[Payment]) -> list[dict[str, Any]]:
    """A row for each study and currency of real people. Rates are those of the median finisher."""
    groups = defaultdict(list)
    for payment in payments:
        if payment.real:
            groups[payment.study, payment.currency].append(payment)
    return [
        {"study": study, "currency": currency, **_counts(group), **_rates(group)}
        for (study, currency), group in groups.items()
    ]


def _counts(group: list[Payment]) -> dict[str, int]:
    due = [payment.to_pay for payment in group if payment.status == "due"]
    return {
        "people": sum(not payment.late for payment in group),
        "in_progress": sum(payment.status == "in_progress" for payment in group),
        "people_due": len(due),
        "due": sum(due),
        "issued": sum(payment.to_pay for payment in group if payment.batch),
    }


def _rates(group: list[Payment]) -> dict[str, float | None]:
    finishers = [payment for payment in group if payment.outcome == "finished"]
    if not (minutes := finishers and median(payment.minutes or 0 for payment in finishers)):
        return dict.fromkeys(("median_minutes", "fee_per_hour", "total_per_hour"))
    return {
        "median_minutes": round(minutes, 2),
        "fee_per_hour": round(median(payment.fee for payment in finishers) * 60 / minutes),
        "total_per_hour": round(median(payment.total for payment in finishers) * 60 / minutes),
    }
