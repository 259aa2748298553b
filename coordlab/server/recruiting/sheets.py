"""The payment files: a record of everyone, Prolific's bonus lines, and cash sheets."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from coordlab.engine.tables import WRITERS, Kind
from coordlab.server.recruiting.payments import Payment
from coordlab.server.recruiting.recruits import PROLIFIC_ID

BONUS_LINES = 200  # the most that Prolific takes in one bulk payment

COLUMNS: dict[str, Kind] = {
    "study": "word",
    "session": "text",
    "participant": "text",
    "id": "text",
    "outcome": "word",
    "status": "word",
    "currency": "word",
    "fee": "money",
    "bonus": "money",
    "total": "money",
    "to_pay": "money",
    "route": "word",
    "on_prolific": "word",
    "prolific_study": "text",
    "submission": "text",
    "completion_code": "text",
    "minutes": "number",
    "batch": "integer",
    "issued": "time",
    "review_by": "time",
}
CASH_COLUMNS = ("session", "id", "participant", "outcome", "currency", "to_pay")


def record_sheet(payments: Iterable[Payment]) -> bytes:
    return csv_file([list(COLUMNS), *(_cells(payment, COLUMNS) for payment in payments)])


def batch_files(batch: Sequence[Payment]) -> dict[str, bytes]:
    """By name. A file that moves money holds one currency and one Prolific study, and no zeros."""
    name = f"batch-{batch[0].batch}"
    cash, bonuses = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    for payment in batch:
        if payment.to_pay and payment.route == "cash":
            cash[payment.currency].append(payment)
        elif payment.to_pay and payment.route == "prolific" and PROLIFIC_ID.fullmatch(payment.id):
            study = payment.prolific_study or payment.study
            bonuses[f"{study}-{payment.currency}"][payment.id] += payment.to_pay

    files = {f"{name}-record.csv": record_sheet(batch)}
    for currency, people in cash.items():
        people.sort(key=lambda payment: (payment.session, len(payment.id), payment.id))
        rows = [[*_cells(payment, CASH_COLUMNS), ""] for payment in people]
        files[f"{name}-cash-{currency}.csv"] = csv_file([[*CASH_COLUMNS, "signature"], *rows])
    for study, amounts in bonuses.items():
        lines = [f"{who},{WRITERS['money'](cents)}\n" for who, cents in amounts.items()]
        for part, start in enumerate(range(0, len(lines), BONUS_LINES), 1):
            text = "".join(lines[start : start + BONUS_LINES])
            files[f"{name}-prolific-{study}-{part}.txt"] = text.encode()
    return files


def _cells(payment: Payment, columns: Iterable[str]) -> list[str]:
    values = {name: getattr(payment, name) for name in columns}
    return ["" if v is None else WRITERS[COLUMNS[name]](v) for name, v in values.items()]


def csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
