"""Plays the game page for `otree test`, whose bots know pages but not sockets."""

from collections.abc import Iterator
from typing import Any

from otree.api import Bot, Submission

from models.games.autoplay import autoplay
from models.games.session import Session, Step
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
        moves = autoplay(hosted.session, hosted.rng, start=hosted.clock.now())
        for now, person, command in moves:
            hosted.clock.set(now)

            def work(session: Session, step: Step) -> None:
                session.run(person, command, step) if command else session.tick(step)  # noqa: B023

            hub.ask(hosted, work)
        assert visit(self.player)[1].outcome in ("finished", "not_seated")
        yield Submission(self.play, check_html=False)
