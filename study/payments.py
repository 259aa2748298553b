"""What each person is owed, for the Payments tab of oTree's admin."""

from typing import Any

from models.games.session import Session, Step
from study.markup import escaped
from study.otree_internals.arrivals import labels_of
from study.runtime import hub
from study.sessions import hosted_session


def payments_tab(otree_session: Any) -> Any:
    labels = labels_of(otree_session)

    def tally(session: Session, step: Step) -> dict[str, Any]:
        settings = session.settings
        people = [session.standing(code, step.now) for code in session.people]
        rows = [
            {
                "code": person.code,
                "label": labels.get(person.code, ""),
                "outcome": person.outcome or "in progress",
                "fee": settings.money(person.fee(settings)),
                "bonus": settings.money(person.bonus),
                "total": settings.money(person.total(settings)),
            }
            for person in people
        ]
        total = settings.money(sum(person.total(settings) for person in people))
        return {"rows": rows, "total": total, "currency": settings.currency}

    return escaped(hub.ask(hosted_session(otree_session), tally))
