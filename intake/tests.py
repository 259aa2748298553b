from collections.abc import Iterator
from typing import Any

from otree.api import Bot

from intake.pages import Consent


class PlayerBot(Bot):
    def play_round(self) -> Iterator[Any]:
        yield Consent, {"consent": "yes"}
