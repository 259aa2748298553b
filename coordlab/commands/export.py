"""Write the collected data as tidy CSV files, with a codebook. It is safe while a study runs.

The data comes from the folder named by --data if that holds any, then from PostgreSQL if
DATABASE_URL is set, and otherwise from the folder called data. A session that cannot be read is
left out and named, and the exit status is then 2.

example: coordlab export --out results
"""

import argparse

from coordlab.options import add_data_option, add_overwrite_option
from models.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument("--out", required=True, metavar="DIR", help="folder for the files")
    parser.add_argument(
        "--session", action="append", metavar="CODE", help="only this session; may be repeated"
    )
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from coordlab.exporting import export_files
    from coordlab.output import print_json
    from coordlab.stores import existing_store

    counts, left_out = export_files(
        existing_store(args.data), args.out, args.session, args.overwrite
    )
    if args.json:
        print_json({"out": args.out, "rows": counts, "left_out": left_out})
    else:
        print(f"Wrote to {args.out}, with a codebook:")
        print(*(f"  {name:32}{n:>9,} row{'s' * (n != 1)}" for name, n in counts.items()), sep="\n")
    if left_out:
        raise InputError(" ".join(left_out))
