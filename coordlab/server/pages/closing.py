import re
from typing import Any

from coordlab.engine.commands import AnswerSurvey, ReadDebrief
from coordlab.engine.money import from_cents
from coordlab.engine.person import Person
from coordlab.engine.settings import StudySettings
from coordlab.engine.survey import MAX_CHARS, SURVEY
from coordlab.server.markup import escaped, paragraphs
from coordlab.server.otree_internals.pages import set_payoff
from coordlab.server.pages.base import Form, StagePage
from coordlab.server.recruiting.recruits import COMPLETION_URL, prolific_pays_fee, recruit_of
from coordlab.server.recruiting.returning import CODE_WITHHELD
from coordlab.server.runtime import store
from coordlab.server.sessions import visit
from models.errors import InputError

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class Survey(StagePage):
    stages = ("survey",)
    step = 4

    @classmethod
    def content(cls, settings: StudySettings, person: Person) -> dict[str, Any]:
        return cls.refilled({}) | {"max_chars": str(MAX_CHARS)}

    @classmethod
    def refilled(cls, form: Form) -> dict[str, Any]:
        return {"survey": [vars(item) | {"answer": form.get(item.name, "")} for item in SURVEY]}

    def submitted(self, player: Any, form: Form) -> dict[str, Any] | None:
        forgotten = recruit_of(store, player.participant.code, None).route == "forgotten"
        return super().submitted(player, {} if forgotten else form)

    @classmethod
    def command(cls, settings: StudySettings, form: Form) -> AnswerSurvey:
        answers = {}
        for item in SURVEY:
            answer = CONTROL_CHARACTERS.sub("", form.get(item.name, "")).strip()
            if len(answer) > MAX_CHARS:
                raise InputError(f"Please keep each answer within {MAX_CHARS:,} characters.")
            if item.options and answer not in ("", *item.options):
                raise InputError("Please choose from the answers offered.")
            answers[item.name] = answer
        return AnswerSurvey(answers=answers, pasted=bool(form.get("pasted")))


class About(StagePage):
    """The debrief. Each game tells its own truth, in its Debrief.html."""

    stages = ("debrief",)
    step = 4

    @classmethod
    def content(cls, settings: StudySettings, person: Person) -> dict[str, Any]:
        return settings.facts() | {
            "account": f"{settings.game}/Debrief.html",
            "told": settings.disclosures(),
            "debrief_text": paragraphs(settings.debrief_text),
            "outcome": person.outcome,
            "reason": person.reason,
            "has_fee": person.earns_fee(settings),
        }

    @classmethod
    def command(cls, settings: StudySettings, form: Form) -> ReadDebrief | None:
        return ReadDebrief() if form.get("read") else None


class Finish(StagePage):
    stages = ("done",)
    step = 5

    @classmethod
    def vars_for_template(cls, player: Any) -> Any:
        settings, person = visit(player)  # copied to oTree's own exports, for those who look there
        set_payoff(player.participant, from_cents(person.bonus), str(person.outcome))
        recruit = recruit_of(store, person.code, player.participant.label)
        link = COMPLETION_URL + person.completion_code(settings)
        withheld = person.reason == "moved" or player.participant.vars.get(CODE_WITHHELD)
        way_back = {
            "completion_code": "" if withheld else person.completion_code(settings),
            "prolific": link if recruit.route == "prolific" else "",
            "approved": prolific_pays_fee(person, settings),
            "seat": recruit.id if settings.labels_are_seats else "",
            "reference": recruit.id or person.code,
        }
        return super().vars_for_template(player) | escaped(way_back)

    @classmethod
    def content(cls, settings: StudySettings, person: Person) -> dict[str, Any]:
        parts = {
            "For taking part": person.fee(settings),
            "For waiting": person.waiting_pay,
            "From the game": person.game_pay,
        }
        return {
            "declined": not person.consented,
            "moved": person.reason == "moved",
            "chose_to": person.reason == "declined",
            "parts": [(label, settings.money(cents)) for label, cents in parts.items() if cents],
            "total": settings.money(person.total(settings)),
            "owed": person.total(settings) > 0,
            "currency": settings.currency,
        }
