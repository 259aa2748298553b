"""IDs that every study on this server turns away. Letter case makes no difference."""

from collections.abc import Iterable

import sqlalchemy as sql

from models.spreadsheet import protect
from study.recruiting.payments import read_payments
from study.recruiting.register import BLOCKED, register, take_turn
from study.store import Store


def is_blocked(store: Store, label: str) -> bool:
    with register(store) as database:
        return bool(database.scalar(BLOCKED.select(BLOCKED.c.id == _key(label))))


def blocked(store: Store) -> set[str]:
    with register(store) as database:
        return {found for (found,) in database.execute(BLOCKED.select())}


def change_list(store: Store, add: Iterable[str], remove: Iterable[str] = ()) -> tuple[int, int]:
    """Returns how many were added and removed."""
    with register(store) as database:
        take_turn(database, BLOCKED)
        listed = {found for (found,) in database.execute(BLOCKED.select())}
        new, gone = set(map(_key, add)) - listed, set(map(_key, remove)) & listed
        deletion = BLOCKED.delete(BLOCKED.c.id == sql.bindparam("id"))
        for statement, ids in ((BLOCKED.insert(), new), (deletion, gone)):
            if ids:
                database.execute(statement, [{"id": one} for one in ids])
    return len(new), len(gone)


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
