"""The table of people, with every kind of exit."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from coordlab.engine import events
from coordlab.engine.quality import ATTENTION, FLAGS, Qualities, ResponseQuality
from coordlab.engine.records import Record
from coordlab.engine.session import Session
from coordlab.engine.survey import SURVEY
from coordlab.engine.tables import PARTICIPANT, Column, Row, Table

MOMENTS = {
    events.Arrived: "arrived_utc",
    events.Consented: "consented_utc",
    events.Left: "left_utc",
    events.Debriefed: "debriefed_utc",
}


class Roster:
    """What the log says of each person, beyond where they stand."""

    def __init__(self) -> None:
        self.quality = Qualities(ResponseQuality)
        self._details = defaultdict[str, dict[str, Any]](dict)

    def see(self, record: Record, event: Any) -> None:
        if moment := MOMENTS.get(type(event)):
            self._details[event.person][moment] = record.time
        elif type(event) is events.Surveyed:
            self._details[event.person] |= event.answers
            self.quality[event.person].pasted |= event.pasted
        elif type(event) is events.SharedBrowser:
            self.quality[event.person].same_browser = True

    def rows(self, session: Session, now: float) -> Iterator[Row]:
        settings = session.settings
        for code in session.people:
            person = session.standing(code, now)
            yield {
                "study": session.opened.study,
                "game": session.opened.game,
                "deviation": bool(settings.deviation),
                "participant": code,
                "group": person.game or None,
                "outcome": person.outcome or "in_progress",
                "reason": person.reason,
                "stage": person.stage,
                "quiz_attempts": person.quiz_attempts,
                "fee": person.fee(settings),
                "waiting_pay": person.waiting_pay,
                "game_pay": person.game_pay,
                "earnings": person.total(settings),
                "currency": settings.currency,
                **self.quality[code].cells(),
                **self._details[code],
            }


PARTICIPANTS = Table(
    "participants",
    "a person who opened the study",
    (
        Column("study", "word", "The study's name."),
        Column("game", "word", "The game that the study plays."),
        Column("deviation", "yes_no", "Their session is marked as departing from its plan."),
        PARTICIPANT,
        Column("group", "integer", "Their game's number within the session. Empty if none."),
        Column(
            "outcome",
            "word",
            "finished; dropped; interrupted, by no fault of theirs; not_seated, if they got no "
            "game; no_consent; or in_progress.",
        ),
        Column(
            "reason",
            "word",
            "Why they left early, such as idle, absent, silent, withdrew, timeout or outage.",
        ),
        Column(
            "stage",
            "word",
            "How far they got: consent, instructions, waiting, playing, survey, debrief or done.",
        ),
        Column("quiz_attempts", "integer", "Tries at the comprehension check."),
        ATTENTION,
        FLAGS,
        Column("fee", "money", "The participation fee, once they have an outcome that earns it."),
        Column("waiting_pay", "money", "Earned by waiting for a game."),
        Column("game_pay", "money", "Earned in the game."),
        Column("earnings", "money", "The sum of those three, as shown on their last page."),
        Column("currency", "word", "The currency of every amount in this session."),
        Column("arrived_utc", "time", "When they first saw the consent form."),
        Column("consented_utc", "time", "When they agreed."),
        Column("left_utc", "time", "When their outcome was settled."),
        Column("debriefed_utc", "time", "When they confirmed reading the debrief."),
        *(Column(item.name, "text", f"Survey: {item.question}") for item in SURVEY),
    ),
)
