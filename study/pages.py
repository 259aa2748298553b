"""Base classes of the participant's pages.

The log says which stage a person is at, and a page shows only at its own stage. So a reload,
the Back button or a repeated form changes nothing, and nothing is kept in oTree's tables.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from starlette.responses import Response

from models.errors import InputError
from models.games.commands import AnswerQuiz, Leave
from models.games.lobby.settings import GroupSettings
from models.games.machine import Command
from models.games.person import Person, Stage
from models.money import to_cents
from study.configs import is_preview
from study.hub import Unavailable
from study.links import signer
from study.markup import BUSY, duration, escaped, notice, paragraphs
from study.otree_internals.pages import PlainFormPage
from study.recruiting.browsers import note_browser
from study.recruiting.entry import overflow
from study.recruiting.repeats import give_up_others, turn_away
from study.recruiting.returning import taken_by
from study.sessions import person_at, visit

Form = Mapping[str, str]


class StagePage(PlainFormPage):
    stages: ClassVar[tuple[Stage, ...]]
    step: ClassVar[int]  # its place in the progress bar

    @classmethod
    def content(cls, settings: Any, person: Person) -> dict[str, Any]:
        """Values for the template, as plain text."""
        return {}

    @classmethod
    def command(cls, settings: Any, form: Form) -> Command | None:
        """What the submitted form asks for. An InputError is shown beside the form."""
        return None

    @classmethod
    def refilled(cls, form: Form) -> dict[str, Any]:
        """Values that put a refused form's answers back, so that nothing typed is lost."""
        return {}

    @classmethod
    def is_displayed(cls, player: Any) -> bool:
        return visit(player)[1].stage in cls.stages

    @classmethod
    def vars_for_template(cls, player: Any) -> Any:
        settings, person = visit(player)
        own = f"{player.session.code}/{signer().ticket(person.code)}"
        common = {
            "title": settings.title,
            "contact": paragraphs(settings.contact),
            "demo": settings.demo or player.session.is_demo,
            "preview": is_preview(player.session),
            "step": cls.step,
            "problem": "",
            "socket": f"/play/{own}",
            "picture": f"/picture/{own}",
        }
        return escaped(common | cls.content(settings, person))

    def instead(self, player: Any) -> Response | None:
        place, early = player.participant, self.stages[0] in ("consent", "instructions")
        if self.stages[0] == "consent" and (elsewhere := overflow(place)):
            return elsewhere
        note_browser(place, self.request.session)
        # One ID may have opened two sessions. Only one of them gets past the instructions.
        if (early and self.is_displayed(player)) or person_at(place).reason == "moved":
            return turn_away(player.session, place.label, taken_by(place))
        return None

    def submitted(self, player: Any, form: Form) -> dict[str, Any] | None:
        try:
            _, person = visit(player, self.command(visit(player)[0], form))
        except InputError as error:
            return dict(escaped(self.refilled(form) | {"problem": str(error)}))
        if person.in_play and "instructions" in self.stages:
            give_up_others(player.participant)
        return None

    def failed(self, error: Exception) -> Response | None:
        return notice(*BUSY) if isinstance(error, Unavailable) else None


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    options: tuple[str, ...]
    answer: int
    hint: str


class InstructionsPage(StagePage):
    """Instructions and their comprehension check. A wrong answer gets a hint and another try."""

    stages = ("instructions",)
    step = 2

    @classmethod
    def questions(cls, settings: Any) -> list[Question]:
        raise NotImplementedError

    @classmethod
    def facts(cls, settings: Any) -> dict[str, Any]:
        """The settings that the instructions mention."""
        raise NotImplementedError

    @classmethod
    def content(cls, settings: Any, person: Person) -> dict[str, Any]:
        quiz = []
        for question in cls.questions(settings):
            given = person.quiz_answers.get(question.name)
            options = [
                {"value": number, "text": text, "chosen": given == str(number)}
                for number, text in enumerate(question.options)
            ]
            hint = question.hint if given not in (None, str(question.answer)) else ""
            quiz.append(
                {"name": question.name, "text": question.text, "options": options, "hint": hint}
            )
        return cls.facts(settings) | {"quiz": quiz, "retry": person.quiz_attempts > 0}

    @classmethod
    def command(cls, settings: Any, form: Form) -> Command:
        if form.get("leave"):
            return Leave()
        answers, wrong = {}, []
        for question in cls.questions(settings):
            answers[question.name] = given = form.get(question.name, "")
            if given not in map(str, range(len(question.options))):
                raise InputError("Please answer every question.")
            if given != str(question.answer):
                wrong.append(question.name)
        return AnswerQuiz(answers=answers, wrong=wrong)


class PlayPage(StagePage):
    """The door and the game, played over the socket. It cannot be left until they are over."""

    stages = ("waiting", "playing")
    step = 3


class LobbyPlayPage(PlayPage):
    @classmethod
    def content(cls, settings: Any, person: Person) -> dict[str, Any]:
        return lobby_facts(settings)


def lobby_facts(settings: GroupSettings) -> dict[str, Any]:
    pay = to_cents(settings.waiting_pay)
    return {
        "alone": settings.demo and settings.full_group() == 1,
        "lobby_time": duration(settings.lobby_seconds),
        "ready_time": duration(settings.ready_seconds),
        "waiting_pay": settings.money(pay) if pay else "",
    }
