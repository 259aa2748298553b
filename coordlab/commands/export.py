"""Write the collected data as tidy CSV files, with a codebook. It is safe while a study runs.

The data comes from the folder named by --data if that holds any, then from PostgreSQL if
DATABASE_URL is set, and otherwise from the folder called data. A session that cannot be read is
left out and named, and the exit status is then 2.

example: coordlab export --out results
"""

from argparse import Namespace
from typing import Annotated

from coordlab.exporting import export as export
from coordlab.exporting import export_files
from coordlab.output import reply
from coordlab.stores import existing_store
from models.errors import InputError


def run(args: Namespace, out: Annotated[str, "folder for the files", "--out DIR"]) -> None:
    counts, left_out = export_files(existing_store(args.data), out, args.sessions, args.overwrite)
    reply(
        args,
        {"out": out, "rows": counts, "left_out": left_out},
        f"Wrote to {out}, with a codebook:",
        *(f"  {name:32}{n:>9,} {'row' if n == 1 else 'rows'}" for name, n in counts.items()),
    )
    if left_out:
        raise InputError(" ".join(left_out))
