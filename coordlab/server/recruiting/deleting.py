"""A session can be deleted only once that can cost nobody their game or their pay."""

from coordlab.engine.commands import EndSession
from coordlab.engine.outcomes import BACK_WITHIN_SECONDS
from coordlab.engine.session import Session, Step
from coordlab.server.hub import Unavailable
from coordlab.server.live_session import LiveSession
from coordlab.server.recruiting.payments import read_payments
from coordlab.server.runtime import hub, store
from models.errors import InputError


def prepare_deletion(codes: list[str]) -> list[str]:
    """Returns what stands in the way. If nothing does, the sessions are ended."""
    try:
        opened = list(filter(None, map(hub.host, codes)))
        objections = [found for live in opened for found in _objections(live)]
        for live in [] if objections else opened:
            hub.ask(live, lambda session, step: session.direct(EndSession(), step))
    except Unavailable, InputError:
        return ["The sessions' data cannot be read just now, so somebody may be unpaid."]
    return objections


def _objections(live: LiveSession) -> list[str]:
    code = live.code
    people = [payment for payment in read_payments(store, [code]) if payment.consented]
    counts = {
        "on the last pages, with no debrief or code yet. Wait for them": hub.ask(live, _finishing),
        "still taking part. Press End session in its monitor": sum(not p.outcome for p in people),
        "not yet in a batch. Issue one in its Payments tab": sum(p.status == "due" for p in people),
    }
    return [
        f"In {code}, {count} {'person is' if count == 1 else 'people are'} {what}."
        for what, count in counts.items()
        if count
    ]


def _finishing(session: Session, step: Step) -> int:
    """Those who finished a moment ago. Prolific pays their fee only once they have their code."""
    return sum(
        step.now - session.last_heard[code] < BACK_WITHIN_SECONDS
        for code, person in session.people.items()
        if person.outcome == "finished" and person.stage != "done"
    )
