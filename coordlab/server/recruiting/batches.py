"""A batch takes everyone who is due, once. It is recorded before any of its files exists."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sql

from coordlab.server.recruiting.payments import Payment, read_payments
from coordlab.server.recruiting.schema import APPROVED, PAYOUTS, take_turn, transaction
from coordlab.server.store import Store
from models.errors import InputError

Statuses = Mapping[tuple[str, str], str]  # see `parse_submissions`
UNPAID_BY_PROLIFIC = ("returned", "timedout", "rejected")


def issue_batch(
    store: Store,
    sessions: Sequence[str] | None = None,
    submissions: Statuses | None = None,
    last_seen: int | None = None,
) -> int | None:
    """The new batch's number, or None if there is none.

    `submissions` has Prolific's statuses. `last_seen` is the newest batch that the caller knows of:
    a click that comes after another's batch issues nothing, so that neither goes unnoticed.
    """
    if submissions is not None:
        _note_approved(store, read_payments(store, sessions), submissions)
    payments = read_payments(store, sessions)
    due = [p for p in payments if p.status == "due" and not _is_undecided(p, submissions)]
    with transaction(store) as database:
        take_turn(database, PAYOUTS)
        earlier = sql.select([PAYOUTS.c.session, PAYOUTS.c.participant, PAYOUTS.c.batch])
        taken = {(session, code): batch for session, code, batch in database.execute(earlier)}
        if last_seen is not None and _last_batch(database, sessions) > last_seen:
            return None
        number = max(taken.values(), default=0) + 1
        rows = [
            {name: getattr(payment, name) for name in PAYOUTS.c.keys()}  # noqa: SIM118
            | {"participant": payment.key[1], "batch": number, "issued": time.time()}
            for payment in due
            if payment.key not in taken  # by someone else, meanwhile
        ]
        if not rows:
            return None
        database.execute(PAYOUTS.insert(), rows)
    return int(number)


def last_batch(store: Store, sessions: Sequence[str] | None = None) -> int:
    """The newest that has people of these sessions, or 0."""
    with transaction(store) as database:
        return _last_batch(database, sessions)


def _last_batch(database: Any, sessions: Sequence[str] | None) -> int:
    query = sql.select([sql.func.max(PAYOUTS.c.batch)])
    return database.scalar(query.where(PAYOUTS.c.session.in_(sessions)) if sessions else query) or 0


def _status(payment: Payment, submissions: Statuses) -> str:
    """The same person's submission to another study says nothing of this one."""
    who = payment.id.lower()
    return submissions.get((who, payment.submission.lower())) or submissions.get((who, "*"), "")


def _note_approved(store: Store, payments: Iterable[Payment], submissions: Statuses) -> None:
    asked = (p for p in payments if p.status == "due" and p.on_prolific == "ask to return")
    if rows := [
        {"participant": p.participant} for p in asked if _status(p, submissions) == "approved"
    ]:
        with transaction(store) as database:
            take_turn(database, APPROVED)
            database.execute(
                APPROVED.delete(APPROVED.c.participant == sql.bindparam("participant")), rows
            )
            database.execute(APPROVED.insert(), rows)


def _is_undecided(payment: Payment, submissions: Statuses | None) -> bool:
    """Might Prolific still pay the fee that their bonus would hold?"""
    if submissions is None or payment.on_prolific != "ask to return" or not payment.fee:
        return False
    return _status(payment, submissions) not in UNPAID_BY_PROLIFIC


def places_paid(store: Store, label: str) -> list[tuple[str, str]]:
    """The session and participant of each payout to this ID."""
    theirs = sql.func.lower(PAYOUTS.c.id) == label.strip().lower()
    with transaction(store) as database:
        return [(row.session, row.participant) for row in database.execute(PAYOUTS.select(theirs))]


def by_batch(payments: Iterable[Payment]) -> dict[int, list[Payment]]:
    batches = defaultdict(list)
    for payment in payments:
        if payment.batch:
            batches[payment.batch].append(payment)
    return dict(sorted(batches.items()))


def members(payments: Iterable[Payment], batch: int) -> list[Payment]:
    if not (found := by_batch(payments).get(batch)):
        raise InputError(f"there is no batch {batch}")
    return found
