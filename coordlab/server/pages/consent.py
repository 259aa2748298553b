from typing import Any

from models.errors import InputError
from models.games import commands
from models.games.person import Person
from models.games.settings import StudySettings
from models.money import to_cents
from study.markup import paragraphs
from study.pages import Form, StagePage


class Consent(StagePage):
    stages = ("consent",)
    step = 1

    @classmethod
    def content(cls, settings: StudySettings, person: Person) -> dict[str, Any]:
        fee = to_cents(settings.participation_fee)
        return {
            "consent_text": paragraphs(settings.consent_text),
            "fee": settings.money(fee) if fee else "",
            "currency": settings.currency,
        }

    @classmethod
    def command(cls, settings: StudySettings, form: Form) -> commands.Consent:
        if form.get("consent") not in ("yes", "no"):
            raise InputError("Please choose one of the two buttons.")
        return commands.Consent(agreed=form["consent"] == "yes")
