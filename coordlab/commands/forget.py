"""Remove what identifies one person, for good: their label, Prolific IDs and survey answers.

Their moves and amounts stay, under their random code. They also leave the block list, and could
take part again. Backups and files that you wrote earlier are not changed.

example: coordlab forget 12345
"""

from argparse import Namespace
from typing import Annotated

from coordlab.options import Data
from coordlab.output import frame, reply
from coordlab.server.recruiting.forgetting import forget_person
from coordlab.signatures import call, for_python
from coordlab.stores import existing_store


@for_python(frame)
def forget(
    who: Annotated[str, "their Prolific ID, other label, or participant code", "ID"],
    data: Data = None,
    *,
    keep_blocked: Annotated[bool, "keep their ID on the block list alone"] = False,
    unpaid: Annotated[bool, "go ahead even if they are owed money"] = False,
) -> dict[str, list[str]]:
    """Returns the `participant` codes that were theirs."""
    codes = forget_person(existing_store(data), who, keep_blocked=keep_blocked, unpaid=unpaid)
    return {"participant": codes}


def run(args: Namespace) -> None:
    codes = call(forget, args)["participant"]
    reply(
        args,
        {"participants": codes},
        f"Forgotten. Their participant codes: {', '.join(codes) or 'none'}.",
        "Backups, exports and payment files made before now are unchanged.",
    )
