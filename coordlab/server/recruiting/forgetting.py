"""Removes what identifies a person. Their moves and amounts stay, under their random code."""

from typing import Any

from coordlab.engine.events import Surveyed
from coordlab.engine.records import Record, encode
from coordlab.server.otree_internals.labels import erasing_labels, read_labels
from coordlab.server.recruiting.blocklist import is_blocked
from coordlab.server.recruiting.payments import LATE, Payment, read_payments
from coordlab.server.recruiting.recruits import Recruit, read_recruits
from coordlab.server.recruiting.schema import BLOCKED, EVENTS, PAYOUTS, RECRUITS, transaction
from coordlab.server.store import Store
from models.errors import InputError


def forget_person(store: Store, who: str, *, keep_blocked: bool, unpaid: bool) -> list[str]:
    """`who` is an ID or a participant code. Returns the codes of the places that they had."""
    who = who.strip().lower()
    payments, recruits = read_payments(store), read_recruits(store)
    seats = {payment.participant for payment in payments if payment.seated}
    # A seat's label is shared by everyone who ever sat there.
    # A run that was killed may have left the label, and nothing else.
    labels = read_labels(store)
    ids = {c: (r.id or labels.get(c, "")).lower() for c, r in recruits.items() if c not in seats}
    known_as = ids.get(who, who)
    codes = {code for code, found in ids.items() if found and found == known_as}
    codes |= {who} & (recruits.keys() | {payment.participant for payment in payments})
    codes |= {p.participant for p in payments if who and p.id.lower() == who and not p.seated}
    if not (codes or is_blocked(store, who)):
        raise InputError(
            f"nobody is known as {who!r}, or they are forgotten already; for a lab seat, give the "
            "participant's code"
        )
    theirs = [payment for payment in payments if payment.participant in codes]
    if not unpaid and (owed := next(filter(_may_be_owed, theirs), None)):
        raise InputError(
            f"they may still be owed money from session {owed.session}, and could not be paid "
            "afterwards; pay them first, or forget them even so (--unpaid, or the form's box)"
        )
    # oTree's database first: on SQLite, waiting for it with the log locked would stop all play.
    with erasing_labels(store, sorted(codes)), transaction(store) as database:
        if known_as and who not in seats:
            database.execute(BLOCKED.delete(BLOCKED.c.id == known_as))
            if keep_blocked:
                database.execute(BLOCKED.insert(), id=known_as)
        for session in {*payments.unreadable, *(payment.session for payment in theirs)}:
            _erase_surveys(database, session, sorted(codes))
        for code in codes:
            database.execute(RECRUITS.delete(RECRUITS.c.participant == code))
            database.execute(RECRUITS.insert().values((code, "", "", "")))
            nobody = vars(Recruit(route="forgotten"))
            database.execute(PAYOUTS.update(PAYOUTS.c.participant.in_([code, code + LATE]), nobody))
    return sorted(codes)


def _may_be_owed(payment: Payment) -> bool:
    if payment.status == "in_progress":
        return payment.consented
    return payment.status == "due" and payment.total > 0


def _erase_surveys(database: Any, session: str, codes: list[str]) -> None:
    """The one change ever made to a stored event. No game depends on these answers."""
    in_session = EVENTS.c.session == session
    theirs = (EVENTS.c.kind == Surveyed.kind) & EVENTS.c.person.in_(codes)
    for row in database.execute(EVENTS.select(in_session & theirs)).fetchall():
        data = encode(vars(Record._make(row).event()) | {"answers": {}})
        database.execute(EVENTS.update(in_session & (EVENTS.c.seq == row.seq), {"data": data}))
