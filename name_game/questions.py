from typing import Any

from models.games.name_game.settings import NameGameSettings
from models.games.person import Person
from models.money import to_cents
from study.markup import duration
from study.pages import InstructionsPage, LobbyPlayPage, Question, lobby_facts


class Instructions(InstructionsPage):
    @classmethod
    def facts(cls, settings: NameGameSettings) -> dict[str, Any]:
        return lobby_facts(settings) | {
            "reward": settings.money(to_cents(settings.reward)),
            "penalty": settings.money(to_cents(settings.penalty)) if settings.penalty else "",
            "rounds": settings.rounds,
            "round_time": duration(settings.round_seconds),
            "absence_time": duration(settings.absence_seconds),
            "blanks_to_drop": settings.blanks_to_drop,
            "from_list": bool(settings.name_list),
            "one_word": settings.one_word,
        }

    @classmethod
    def questions(cls, settings: NameGameSettings) -> list[Question]:
        return [
            Question(
                "goal",
                "When do you earn money in a round?",
                (
                    "When I guess the person's real name",
                    "When I give the same name as my partner",
                    "When I give a name that nobody else gave",
                ),
                answer=1,
                hint="There is no real name. All that counts is matching your partner.",
            ),
            Question(
                "partner",
                "Who is your partner?",
                ("It can change from round to round", "The same player in every round"),
                answer=0,
                hint="You are paired afresh for each round, and are not told with whom.",
            ),
            Question(
                "seen",
                "When do you see your partner's name for the face?",
                ("Before I answer", "Never", "After we have both answered"),
                answer=2,
                hint="You both answer first, and then see both names.",
            ),
        ]


class Play(LobbyPlayPage):
    @classmethod
    def content(cls, settings: NameGameSettings, person: Person) -> dict[str, Any]:
        return super().content(settings, person) | {
            "own_face": bool(settings.face),
            "reward": settings.money(to_cents(settings.reward)),
            "rounds": settings.rounds,
        }
