"""Show what is owed and the hourly rate, or with --out, issue a batch of payment files.

A batch holds everyone whose outcome is settled and who is in no earlier batch: Prolific's bulk
bonus lines, a cash sheet, and a record. Demos, previews and rehearsals are never paid. No money
is moved.

examples:
  coordlab pay
  coordlab pay --out payments
  coordlab pay --out payments --submissions prolific_export.csv
  coordlab pay --batch 1 --out payments   # an earlier batch's files again
"""

import argparse
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from coordlab.options import add_data_option
from models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from study.recruiting.payments import Payments

RETURN_FIRST = (
    'Those marked "ask to return" have the fee in their bonus. Pay it once they have returned the '
    "study: after 21 days Prolific approves them, and pays it too. --submissions checks this."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    add = parser.add_argument
    add("--out", metavar="DIR", help="issue a batch, and write its files here")
    add("--session", action="append", metavar="CODE", help="pay only this one; may be repeated")
    add("--batch", type=int, metavar="N", help="write this batch again, and issue no new one")
    add("--submissions", metavar="FILE", help="Prolific's export, so that no fee is paid twice")


def pay(
    data: str | Path | None = None,
    out: str | Path | None = None,
    *,
    sessions: Sequence[str] | None = None,
    batch: int | None = None,
    submissions: str | Path | None = None,
) -> "pd.DataFrame":
    """A row for everyone, with their `status`. With `out`, a batch is issued and written there."""
    import pandas as pd

    from study.recruiting.overview import totals
    from study.recruiting.sheets import COLUMNS

    payments, _ = _pay(data, out, sessions, batch, submissions)
    for trouble in totals(payments)["unreadable"]:
        warnings.warn(trouble, stacklevel=2)
    rows = [[getattr(payment, name) for name in COLUMNS] for payment in payments]
    frame = pd.DataFrame(rows, columns=list(COLUMNS)).astype({"batch": "Int64"})
    frame[[name for name, kind in COLUMNS.items() if kind == "money"]] /= 100
    for name in (name for name, kind in COLUMNS.items() if kind == "time"):
        frame[name] = pd.to_datetime(frame[name].astype(float), unit="s", utc=True)
    return frame


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json, print_table
    from study.recruiting.overview import totals
    from study.recruiting.payments import SUMMARY_AMOUNTS, summarise

    payments, files = _pay(args.data, args.out, args.session, args.batch, args.submissions)
    shown, unpaid = totals(payments), sum(not payment.real for payment in payments)
    for trouble in shown["unreadable"]:
        print(trouble, file=sys.stderr)
    if args.json:
        studies = [
            row | {name: row[name] / 100 for name in SUMMARY_AMOUNTS if row[name]}
            for row in summarise(payments)
        ]
        batches = sorted({payment.batch for payment in payments if payment.batch})
        return print_json(
            {"studies": studies, "batches": batches, "not_real": unpaid, "files": files}
        )

    import pandas as pd

    for title, rows in (("Studies", shown["summary"]), ("Batches", shown["batches"])):
        if rows:
            print_table(pd.DataFrame(rows), title)
    if unpaid:
        print(f"Left out, as demos, previews or rehearsals: {unpaid:,}.")
    if files:
        print("Wrote these. Pay each once: Prolific, too, pays again if given the same lines.")
        print(*(f"  {file}" for file in files), sep="\n")
    elif not shown["any_due"]:
        last = shown["last_batch"]
        print(
            "Nobody is due."
            + (f" --batch {last} writes the last batch again." if last != "0" else "")
        )
    elif not args.out:
        print("Add --out DIR to issue a batch.")
    if args.submissions and shown["any_due"]:
        print("Some wait for a later batch: by that file, Prolific may yet pay their fee.")
    elif not args.submissions and any(
        p.review_by and p.fee and (files or not p.batch) for p in payments
    ):
        print(RETURN_FIRST)
    return None


def _pay(
    data: str | Path | None,
    out: str | Path | None,
    sessions: Sequence[str] | None,
    batch: int | None,
    submissions: str | Path | None,
) -> "tuple[Payments, list[str]]":
    from coordlab.stores import existing_store
    from study.drafts import draft_folder
    from study.recruiting.batches import issue_batch, members
    from study.recruiting.id_lists import MAX_BYTES, parse_submissions
    from study.recruiting.payments import read_payments
    from study.recruiting.sheets import batch_files

    store = existing_store(data)
    if batch is not None and (sessions or not out):
        raise InputError("--batch needs --out, and takes no --session")
    statuses = None
    if submissions:
        if batch is not None or not out:
            raise InputError("--submissions needs --out, and takes no --batch")
        with Path(submissions).open("rb") as export:
            statuses = parse_submissions(export.read(MAX_BYTES + 1))
    if out:
        Path(out).mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()  # fail before anything is recorded
        batch = issue_batch(store, sessions, statuses) if batch is None else batch
    payments = read_payments(store, sessions)
    if not out or batch is None:
        return payments, []
    files = {Path(out, name): file for name, file in batch_files(members(payments, batch)).items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(
                f"{path} exists and differs; batch {batch} is recorded, so write it to another "
                f"folder with --batch {batch}"
            )
    with draft_folder(Path(out)) as draft:  # half a list of bonuses would pass for a whole one
        for path, content in files.items():
            (draft / path.name).write_bytes(content)
            (draft / path.name).replace(path)
    return payments, list(map(str, files))
