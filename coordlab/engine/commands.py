"""Commands that belong to the session, whichever game it plays."""

from typing import Literal

from coordlab.engine.machine import Command

# From pages and the hub. No socket can send these.


class Arrive(Command):
    pass


class Consent(Command):
    agreed: bool


class AnswerQuiz(Command):
    answers: dict[str, str]
    wrong: list[str]


class AnswerSurvey(Command):
    answers: dict[str, str]
    pasted: bool = False


class ReadDebrief(Command):
    pass


class ShareBrowser(Command):
    twins: list[str]


class MoveOn(Command):
    """They have a place in another session instead, and had not begun to play here."""


class Connect(Command):
    pass


class Disconnect(Command):
    pass


# From the experimenter.


class Pause(Command):
    paused: bool


class Remove(Command):
    person: str


class EndSession(Command):
    pass


# From the browser.


class Look(Command):
    """Asks for the view again. It also shows proxies that the socket is in use."""

    type: Literal["look"] = "look"


class Leave(Command):
    type: Literal["leave"] = "leave"
