from typing import Any

from models.games.mind_reading.settings import MindReadingSettings
from models.games.person import Person
from models.money import to_cents
from study.markup import duration
from study.pages import InstructionsPage, PlayPage, Question


class Instructions(InstructionsPage):
    @classmethod
    def facts(cls, settings: MindReadingSettings) -> dict[str, Any]:
        return {
            "disclosed": settings.disclosed,
            "reward": settings.money(to_cents(settings.reward)),
            "penalty": settings.money(to_cents(settings.penalty)) if settings.penalty else "",
            "final_bonus": settings.money(to_cents(settings.final_bonus)),
            "idle": duration(settings.idle_seconds),
        }

    @classmethod
    def questions(cls, settings: MindReadingSettings) -> list[Question]:
        return [
            Question(
                "task",
                "What do you do in each round?",
                ("Send a colour", "Guess which colour will arrive", "Switch the scrambler on"),
                answer=1,
                hint="You are the receiver: you guess first, and then the signal arrives.",
            ),
            Question(
                "scrambler",
                "Is the colour that arrives always the one that was sent?",
                ("Yes, always", "No, never", "No, on some rounds it is scrambled"),
                answer=2,
                hint="The scrambler changes the colour on some rounds, but not on all.",
            ),
            Question(
                "bonus",
                "What does the final question ask?",
                (
                    "Which colour the sender was trying to send",
                    "Which colour arrived last",
                    "How many rounds were scrambled",
                ),
                answer=0,
                hint="The bonus is for naming the colour that the sender meant all along.",
            ),
        ]


class Play(PlayPage):
    @classmethod
    def content(cls, settings: MindReadingSettings, person: Person) -> dict[str, Any]:
        final_bonus = settings.money(to_cents(settings.final_bonus))
        return {"disclosed": settings.disclosed, "final_bonus": final_bonus}
