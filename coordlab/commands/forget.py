"""Remove what identifies one person, for good: their label, Prolific IDs and survey answers.

Their moves and amounts stay, under their random code. They also leave the block list, and could
take part again. Backups and files that you wrote earlier are not changed.

example: coordlab forget 12345
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from coordlab.options import add_data_option

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("who", metavar="ID", help="their Prolific ID, other label, or participant code")
    add("--keep-blocked", action="store_true", help="keep their ID on the block list alone")
    add("--unpaid", action="store_true", help="go ahead even if they are owed money")
    add_data_option(parser)


def forget(
    who: str, data: str | Path | None = None, *, keep_blocked: bool = False, unpaid: bool = False
) -> "pd.DataFrame":
    """Returns the `participant` codes that were theirs."""
    import pandas as pd

    from coordlab.stores import existing_store
    from study.recruiting.forgetting import forget_person

    codes = forget_person(existing_store(data), who, keep_blocked=keep_blocked, unpaid=unpaid)
    return pd.DataFrame({"participant": codes})


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json

    found = forget(args.who, args.data, keep_blocked=args.keep_blocked, unpaid=args.unpaid)
    if args.json:
        print_json({"participants": found.participant})
    else:
        print(f"Forgotten. Their participant codes: {', '.join(found.participant) or 'none'}.")
        print("Backups, exports and payment files made before now are unchanged.")
