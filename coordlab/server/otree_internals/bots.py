"""Plays the game page for `otree test`, whose bots know pages but not sockets."""

from collections.abc import Iterator
from typing import Any

from otree.api import Bot, Submission

from models.games.autoplay import autoplay
from models.games.commands import Look
from study.runtime import hub
from study.sessions import hosted_session, visit


class GameBot(Bot):  # type: ignore[misc]
    instructions: Any
    play: Any

    def play_round(self) -> Iterator[Any]:
        questions = self.instructions.questions(visit(self.player)[0])
        yield self.instructions, {question.name: question.answer for question in questions}

        # The bots take turns, so by now all are on this page. The first plays for everyone.
        hosted = hosted_session(self.session)
        for now, person, command in autoplay(hosted.session, hosted.rng, start=hosted.clock.now()):
            hosted.clock.set(now)
            hub.submit(hosted, person, command or Look())
        assert visit(self.player)[1].outcome in ("finished", "not_seated")
        yield Submission(self.play, check_html=False)
