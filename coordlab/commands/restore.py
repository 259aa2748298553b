"""Put a backup into an empty data folder, or into the empty database that DATABASE_URL names.

It never replaces data. Games that were running go on from the moment of the backup.

example: coordlab restore backups/monday.zip --data restored
"""

from argparse import Namespace

from coordlab.backups import restore
from coordlab.output import reply
from coordlab.signatures import call


def run(args: Namespace) -> None:
    codes = call(restore, args)
    reply(args, {"sessions": codes}, f"Restored {args.file}. Sessions with data: {len(codes)}")
