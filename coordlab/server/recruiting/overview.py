"""Payments in words and amounts, as the admin's pages and the command show them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from coordlab.engine.money import format_money
from coordlab.engine.tables import WRITERS
from coordlab.server.log import open_log
from coordlab.server.recruiting.batches import by_batch
from coordlab.server.recruiting.blocklist import blocked
from coordlab.server.recruiting.payments import (
    SUMMARY_AMOUNTS,
    Payment,
    Payments,
    read_payments,
    summarise,
)
from coordlab.server.store import Store


def overview(store: Store) -> dict[str, Any]:
    payments = read_payments(store)
    return totals(payments) | {"only": "", "blocked": f"{len(blocked(store)):,}"}


def session_overview(store: Store, session: str, currency: str) -> dict[str, Any]:
    with open_log(store) as log:
        payments = read_payments(store, [session]) if session in log.sessions() else Payments()
    total = format_money(sum(payment.total for payment in payments if payment.outcome), currency)
    return totals(payments) | {"only": session, "total": total, "rows": list(map(_row, payments))}


def totals(payments: Payments) -> dict[str, Any]:
    summary = [
        {name: _shown(name, value, row["currency"]) for name, value in row.items()}
        for row in summarise(payments)
    ]
    batches = [_batch(number, batch) for number, batch in by_batch(payments).items()]
    due = [payment for payment in payments if payment.status == "due"]
    return {
        "summary": summary,
        "batches": batches[::-1],
        "last_batch": batches[-1]["batch"] if batches else "0",
        "any_due": bool(due),
        "any_to_return": any(payment.review_by and payment.fee for payment in due),
        "unreadable": [
            f"Session {code} is left out, as it cannot be read: {why}."
            for code, why in payments.unreadable.items()
        ],
    }


def _shown(name: str, value: Any, currency: str) -> str:
    if value is None:
        return ""
    return format_money(value, currency) if name in SUMMARY_AMOUNTS else str(value)


def _batch(number: int, batch: Sequence[Payment]) -> dict[str, str]:
    amounts = Counter[str]()
    for payment in batch:
        amounts[payment.currency] += payment.to_pay
    return {
        "batch": str(number),
        "issued_utc": WRITERS["time"](batch[0].issued)[:16].replace("T", " "),
        "people": str(len(batch)),
        "amount": " and ".join(format_money(cents, name) for name, cents in amounts.items()),
    }


def _row(payment: Payment) -> dict[str, str]:
    amounts = {
        name: format_money(getattr(payment, name), payment.currency) if payment.outcome else ""
        for name in ("fee", "bonus", "total", "to_pay")
    }
    return {
        **{name: getattr(payment, name) for name in ("participant", "id", "on_prolific")},
        "outcome": payment.outcome.replace("_", " "),
        "status": f"batch {payment.batch}" if payment.batch else payment.status.replace("_", " "),
        **amounts,
    }
