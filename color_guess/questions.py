from typing import Any

from models.games.color_guess.settings import ColorGuessSettings
from models.games.person import Person
from study.markup import duration
from study.pages import InstructionsPage, LobbyPlayPage, Question, lobby_facts


def game_facts(settings: ColorGuessSettings) -> dict[str, Any]:
    pay = settings.cents_for(1000)
    return {
        "games": len(settings.games),
        "clue_time": duration(settings.clue_seconds),
        "game_time": duration(settings.game_seconds),
        "absence_time": duration(settings.absence_seconds),
        "silent_games": settings.silent_games_to_drop,
        "finish_points": f"{settings.finish_points:,}",
        "position_points": f"{settings.position_points:,}",
        "code_points": f"{settings.code_points:,}",
        "pay": settings.money(pay) if pay else "",
    }


class Instructions(InstructionsPage):
    @classmethod
    def facts(cls, settings: ColorGuessSettings) -> dict[str, Any]:
        return lobby_facts(settings) | game_facts(settings)

    @classmethod
    def questions(cls, settings: ColorGuessSettings) -> list[Question]:
        return [
            Question(
                "clue",
                "When can you see your clue?",
                ("Whenever I like", "Once, briefly, before I start guessing", "At the end"),
                answer=1,
                hint="The clue is shown once, so you need to remember it.",
            ),
            Question(
                "team",
                "When do you see your team's codes?",
                ("Once I have sent a full code of my own", "From the start", "Never"),
                answer=0,
                hint="Send a full code first, guessing where you have to.",
            ),
            Question(
                "counts",
                "Which of your codes is scored?",
                ("The first that I sent", "The best that I sent", "The last that I sent"),
                answer=2,
                hint="You can send as many as you like. Only the last one counts.",
            ),
        ]


class Play(LobbyPlayPage):
    @classmethod
    def content(cls, settings: ColorGuessSettings, person: Person) -> dict[str, Any]:
        return super().content(settings, person) | game_facts(settings)
