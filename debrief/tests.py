from collections.abc import Iterator
from typing import Any

from otree.api import Bot, expect

from debrief.pages import About, Survey
from study.sessions import visit


class PlayerBot(Bot):
    def play_round(self) -> Iterator[Any]:
        if Survey.is_displayed(self.player):
            yield Survey, {"strategy": "I followed a rule."}
        yield About, {"read": "yes"}
        settings, person = visit(self.player)
        expect(person.completion_code(settings), "in", self.html)
        expect(settings.money(person.total(settings)), "in", self.html)
