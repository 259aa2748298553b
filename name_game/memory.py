"""What a bot, or a seat that one may take over, has heard."""

from dataclasses import dataclass, field

from models.learners import Learner

from .settings import NameGameSettings


@dataclass
class Memory:
    """No rule runs until a name is needed. So reading a log runs none, and needs none."""

    seed: int
    rounds: list[tuple[str | None, str | None]]  # said, and heard
    _learner: Learner | None = field(default=None, compare=False)
    _learnt: int = field(default=0, compare=False)

    def learner(self, settings: NameGameSettings) -> Learner:
        self._learner = self._learner or settings.new_learner(seed=self.seed)
        for said, heard in self.rounds[self._learnt :]:
            self._learner.hear(said, heard)
        self._learnt = len(self.rounds)
        return self._learner
