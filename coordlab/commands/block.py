"""Keep the list of IDs that every study on this server turns away.

A file is a plain list, or a table with a column such as "Participant id", like Prolific's export.
--out writes the list together with everyone who has taken part here, for another server.

examples:
  coordlab block prolific_export.csv
  coordlab block --id 12345 --remove
  coordlab block --out block-list.csv
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from coordlab.options import add_data_option, add_overwrite_option
from models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="IDs to block")
    add("--id", action="append", default=[], help="one ID to block; may be repeated")
    add("--remove", action="store_true", help="take these IDs off the list instead")
    add("--out", metavar="FILE", help="write the list here")
    add_data_option(parser)
    add_overwrite_option(parser)


def block(
    *files: str | Path,
    ids: Sequence[str] = (),
    remove: bool = False,
    data: str | Path | None = None,
) -> "pd.DataFrame":
    """Change the list. Returns each `id` that is blocked or took part here, with its `reason`."""
    import pandas as pd

    listed = _block(files, [ids] if isinstance(ids, str) else ids, remove, data)[0]
    return pd.DataFrame(listed.items(), columns=["id", "reason"])


def run(args: argparse.Namespace) -> None:
    from coordlab.output import print_json
    from study.recruiting.blocklist import list_file

    if args.out and Path(args.out).exists() and not args.overwrite:
        raise InputError(f"{args.out} exists; choose another name, or add --overwrite")
    listed, added, removed = _block(args.files, args.id, args.remove, args.data)
    if args.out:
        Path(args.out).write_bytes(list_file(listed))
    blocked = list(listed.values()).count("blocked")
    others = len(listed) - blocked
    if args.json:
        print_json({"added": added, "removed": removed, "blocked": blocked, "took_part": others})
    else:
        print(f"Added {added:,} and removed {removed:,}. Now blocked: {blocked:,}.")
        if args.out:
            print(f"Wrote them to {args.out}, with {others:,} more who took part here.")


def _block(
    files: Sequence[str | Path], ids: Sequence[str], remove: bool, data: str | Path | None
) -> tuple[dict[str, str], int, int]:
    from coordlab.stores import existing_store
    from study.recruiting.blocklist import change_list, to_keep_out
    from study.recruiting.id_lists import MAX_BYTES, parse_ids

    store = existing_store(data)
    given = parse_ids("\n".join(map(str, ["id", *ids])).encode()) if ids else []
    for path in files:
        with Path(path).open("rb") as file:
            try:
                given += parse_ids(file.read(MAX_BYTES + 1))
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
    changed = change_list(store, given, remove=remove)
    return to_keep_out(store), 0 if remove else changed, changed if remove else 0
