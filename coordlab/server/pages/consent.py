from typing import Any

from coordlab.engine import commands
from coordlab.engine.money import to_cents
from coordlab.engine.person import Person
from coordlab.engine.settings import StudySettings
from coordlab.server.markup import paragraphs
from coordlab.server.pages.base import Form, StagePage
from models.errors import InputError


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
