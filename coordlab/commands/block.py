"""Keep the list of IDs that every study on this server turns away.

A file is a plain list, or a table with a column such as "Participant id", like Prolific's export.
--out writes the list together with everyone who has taken part here, for another server.

examples:
  coordlab block prolific_export.csv
  coordlab block --id 12345 --remove
  coordlab block --out block-list.csv
"""

from argparse import Namespace
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from coordlab.inputs import FileOrFrame, csv_bytes
from coordlab.options import Data, Overwrite
from coordlab.output import frame, reply
from coordlab.server.recruiting.blocklist import change_list, list_file, to_keep_out
from coordlab.server.recruiting.id_lists import MAX_BYTES, parse_ids
from coordlab.signatures import call, for_python
from coordlab.stores import existing_store
from models.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Blocked = tuple[dict[str, str], int]  # the reason for each ID, and how many IDs were changed


def _as_frame(blocked: Blocked) -> "pd.DataFrame":
    return frame(blocked[0].items(), ["id", "reason"])


@for_python(_as_frame)
def block(
    *files: Annotated[FileOrFrame, "IDs to block", "FILE"],
    ids: Annotated[Sequence[str], "one ID to block", "--id ID ..."] = (),
    remove: Annotated[bool, "take these IDs off the list instead"] = False,
    data: Data = None,
) -> Blocked:
    """Change the list. Returns each `id` that is blocked or took part here, with its `reason`."""
    store, ids = existing_store(data), [ids] if isinstance(ids, str) else ids
    given = parse_ids("\n".join(map(str, ["id", *ids])).encode()) if ids else []
    given += [one for table in files for one in _ids_in(table)]
    changed = change_list(store, given, remove=remove)
    return to_keep_out(store), changed


def _ids_in(table: FileOrFrame) -> list[str]:
    name = table if isinstance(table, str | PathLike) else "the DataFrame"
    if not isinstance(table, str | PathLike) and len(table.columns) == 1:
        table = table.set_axis(["id"], axis="columns")  # or its heading might pass for an ID
    try:
        return parse_ids(csv_bytes(table, MAX_BYTES))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def run(
    args: Namespace,
    out: Annotated[str | None, "write the list here", "--out FILE"] = None,
    overwrite: Overwrite = False,
) -> None:
    if out and Path(out).exists() and not overwrite:
        raise InputError(f"{out} exists; choose another name, or add --overwrite")
    listed, changed = call(block, args)
    if out:
        Path(out).write_bytes(list_file(listed))
    added, removed = (0, changed) if args.remove else (changed, 0)
    blocked = list(listed.values()).count("blocked")
    others = len(listed) - blocked
    reply(
        args,
        {"added": added, "removed": removed, "blocked": blocked, "took_part": others},
        f"Added {added:,} and removed {removed:,}. Now blocked: {blocked:,}.",
        f"Wrote them to {out}, with {others:,} more who took part here." if out else "",
    )
