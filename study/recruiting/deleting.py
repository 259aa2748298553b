"""A session can be deleted only once that can cost nobody their game or their pay."""

from models.errors import InputError
from models.games.commands import EndSession
from models.games.outcomes import BACK_WITHIN_SECONDS
from models.games.session import Session, Step
from study.hosted import Hosted
from study.hub import Unavailable
from study.recruiting.payments import read_payments
from study.runtime import hub, store


def prepare_deletion(codes: list[str]) -> list[str]:
    """Returns what stands in the way. If nothing does, the sessions are ended."""
    try:
        opened = list(filter(None, map(hub.host, codes)))
        objections = [found for hosted in opened for found in _objections(hosted)]
        for hosted in [] if objections else opened:
            hub.ask(hosted, lambda session, step: session.direct(EndSession(), step))
    except Unavailable, InputError:
        return ["The sessions' data cannot be read just now, so somebody may be unpaid."]
    return objections


def _objections(hosted: Hosted) -> list[str]:
    code = hosted.code
    people = [payment for payment in read_payments(store, [code]) if payment.consented]
    counts = {
        "on the last pages, with no debrief or code yet. Wait for them": hub.ask(
            hosted, _finishing
        ),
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
