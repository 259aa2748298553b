"""The two pages that each game words for itself."""

from collections.abc import Sequence
from typing import Any, ClassVar

from coordlab.engine import Command, Question, StudySettings
from coordlab.engine.commands import AnswerQuiz, Leave
from coordlab.engine.person import Person
from coordlab.server.pages.base import Form, StagePage
from models.errors import InputError


class Instructions(StagePage):
    """Instructions and their comprehension check. A wrong answer gets a hint and another try."""

    stages = ("instructions",)
    step = 2
    questions: ClassVar[Sequence[Question]]

    @classmethod
    def content(cls, settings: StudySettings, person: Person) -> dict[str, Any]:
        quiz = []
        for question in cls.questions:
            given = person.quiz_answers.get(question.name)
            options = [
                {"value": number, "text": text, "chosen": given == str(number)}
                for number, text in enumerate(question.options)
            ]
            hint = question.hint if given not in (None, str(question.answer)) else ""
            quiz.append(
                {"name": question.name, "text": question.text, "options": options, "hint": hint}
            )
        return settings.facts() | {"quiz": quiz, "retry": person.quiz_attempts > 0}

    @classmethod
    def command(cls, settings: StudySettings, form: Form) -> Command:
        if form.get("leave"):
            return Leave()
        answers, wrong = {}, []
        for question in cls.questions:
            answers[question.name] = given = form.get(question.name, "")
            if given not in map(str, range(len(question.options))):
                raise InputError("Please answer every question.")
            if given != str(question.answer):
                wrong.append(question.name)
        return AnswerQuiz(answers=answers, wrong=wrong)


class Play(StagePage):
    """Admission and the game, played over the socket. It cannot be left until they are over."""

    stages = ("waiting", "playing")
    step = 3

    @classmethod
    def content(cls, settings: StudySettings, person: Person) -> dict[str, Any]:
        return settings.facts()
