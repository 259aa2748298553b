"""Put a backup into an empty data folder, or into the empty database that DATABASE_URL names.

It never replaces data. Games that were running go on from the moment of the backup.

example: coordlab restore backups/monday.zip --data restored
"""

import argparse

from coordlab.options import add_data_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="made by coordlab backup")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    from coordlab.backups import restore
    from coordlab.output import print_json

    sessions = restore(args.file, args.data)
    if args.json:
        print_json({"sessions": sessions})
    else:
        print(f"Restored {args.file}. Sessions with data: {len(sessions)}")
