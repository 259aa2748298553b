"""Save all the data and the generated secrets in one file. It is safe while a study runs.

The data is found as `coordlab export` finds it. The file holds recruitment IDs and the admin's
password, so keep it private.

example: coordlab backup --out backups/monday.zip
"""

import argparse

from coordlab.options import add_data_option, add_overwrite_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the zip file to write")
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from coordlab.backups import backup
    from coordlab.output import print_json

    files = backup(args.out, args.data, overwrite=args.overwrite)
    if args.json:
        print_json({"out": args.out, "files": files})
    else:
        print(f"Saved {', '.join(files)} in {args.out}")
