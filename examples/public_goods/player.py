from random import Random

from coordlab.engine import Think, View

from .machine import Contribute
from .settings import Settings


class Contributor:
    """Stands in for a person in rehearsals and tests. It sees only what a browser sees."""

    def __init__(self, settings: Settings, model: str, rng: Random) -> None:
        self.tokens, self.rng = settings.tokens, rng

    def notice(self, view: View, think: Think) -> float | None:
        return think() if view["phase"] == "choose" else None

    def act(self, view: View) -> Contribute | None:
        amount = self.rng.randint(0, self.tokens)
        return Contribute(round=view["round"], amount=amount) if view["phase"] == "choose" else None
