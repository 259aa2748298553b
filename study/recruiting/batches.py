"""A batch takes everyone who is due, once. It is recorded before any of its files exists."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

import sqlalchemy as sql

from models.errors import InputError
from study.recruiting.payments import Payment, read_payments
from study.recruiting.register import PAYOUTS, register, take_turn
from study.store import Store


def issue_batch(store: Store, sessions: Sequence[str] | None = None) -> int | None:
    """The new batch's number, or None if nobody is due."""
    due = [payment for payment in read_payments(store, sessions) if payment.status == "due"]
    with register(store) as database:
        take_turn(database, PAYOUTS)
        earlier = sql.select([PAYOUTS.c.session, PAYOUTS.c.participant, PAYOUTS.c.batch])
        taken = {(session, code): batch for session, code, batch in database.execute(earlier)}
        number = max(taken.values(), default=0) + 1
        rows = [
            {name: getattr(payment, name) for name in PAYOUTS.c.keys()}  # noqa: SIM118
            | {"batch": number, "issued": time.time()}
            for payment in due
            if (payment.session, payment.participant) not in taken  # by someone else, meanwhile
        ]
        if not rows:
            return None
        database.execute(PAYOUTS.insert(), rows)
    return int(number)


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
