"""IDs that every study on this server turns away. Letter case makes no difference."""

import time
from collections.abc import Iterable

import sqlalchemy as sql

from coordlab.server.recruiting.payments import read_payments
from coordlab.server.recruiting.schema import BLOCKED, take_turn, transaction
from coordlab.server.store import Store
from models.spreadsheet import protect

AT_ONCE = 900  # a long list goes in by parts, with pauses in which SQLite can store players' moves


def is_blocked(store: Store, label: str) -> bool:
    with transaction(store) as database:
        return bool(database.scalar(BLOCKED.select(BLOCKED.c.id == _key(label))))


def blocked(store: Store) -> set[str]:
    with transaction(store) as database:
        return {found for (found,) in database.execute(BLOCKED.select())}


def change_list(store: Store, ids: Iterable[str], *, remove: bool = False) -> int:
    """Add these IDs, or remove them. Returns for how many that made a difference."""
    given, changed = sorted(set(map(_key, ids))), 0
    deletion = BLOCKED.delete(BLOCKED.c.id == sql.bindparam("id"))
    among = BLOCKED.select(BLOCKED.c.id.in_(sql.bindparam("ids", expanding=True)))
    for start in range(0, len(given), AT_ONCE):
        part = given[start : start + AT_ONCE]
        with transaction(store) as database:
            take_turn(database, BLOCKED)
            listed = {found for (found,) in database.execute(among, ids=part)}
            if rows := [{"id": one} for one in part if (one in listed) == remove]:
                database.execute(deletion if remove else BLOCKED.insert(), rows)
        changed += len(rows)
        time.sleep(0.01)
    return changed


def to_keep_out(store: Store) -> dict[str, str]:
    """Whom another server should turn away, and why: the list, and all who took part here."""
    took_part = {
        _key(person.id): "took part"
        for person in read_payments(store)
        if person.real and person.id and not person.seated
        if person.qualified or (person.consented and person.outcome)
    }
    return dict(sorted((took_part | dict.fromkeys(blocked(store), "blocked")).items()))


def list_file(ids: Iterable[str]) -> bytes:
    return "".join(f"{protect(one)}\n" for one in ("Participant id", *ids)).encode("utf-8-sig")


def _key(label: str) -> str:
    return label.strip().lower()
