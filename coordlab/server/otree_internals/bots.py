"""The bots of `otree test`, which know pages but not sockets."""

from collections.abc import Iterator
from typing import Any

from otree.api import Bot, Submission, expect
from otree.common import get_pages_module

from coordlab.engine.autoplay import autoplay
from coordlab.engine.commands import Look
from coordlab.server.runtime import hub
from coordlab.server.sessions import live_session, visit


class ConsentBot(Bot):
    def play_round(self) -> Iterator[Any]:
        yield get_pages_module("intake").page_sequence[0], {"consent": "yes"}


class GameBot(Bot):
    def play_round(self) -> Iterator[Any]:
        instructions, play = get_pages_module(visit(self.player)[0].game).page_sequence
        yield instructions, {question.name: question.answer for question in instructions.questions}

        # The bots take turns, so by now all are on this page. The first plays for everyone.
        live = live_session(self.session)
        for now, person, command in autoplay(live.session, live.rng, start=live.clock.now()):
            live.clock.set(now)
            hub.submit(live, person, command or Look())
        assert visit(self.player)[1].outcome in ("finished", "not_seated")
        yield Submission(play, check_html=False)


class ClosingBot(Bot):
    def play_round(self) -> Iterator[Any]:
        survey, about, _ = get_pages_module("debrief").page_sequence
        if survey.is_displayed(self.player):
            yield survey, {"strategy": "I followed a rule."}
        yield about, {"read": "yes"}
        settings, person = visit(self.player)
        expect(person.completion_code(settings), "in", self.html)
        expect(settings.money(person.total(settings)), "in", self.html)
