"""Save all the data and the generated secrets in one file. It is safe while a study runs.

The data is found as `coordlab export` finds it. The file holds recruitment IDs and the admin's
password, so keep it private.

example: coordlab backup --out backups/monday.zip
"""

from argparse import Namespace

from coordlab.backups import backup
from coordlab.output import reply
from coordlab.signatures import call


def run(args: Namespace) -> None:
    files = call(backup, args)
    reply(args, {"out": args.out, "files": files}, f"Saved {', '.join(files)} in {args.out}")
