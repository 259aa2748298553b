"""The share who answer with the target, by condition."""

from collections import Counter
from typing import Any

from models.games.events import Ended, Started
from models.games.machine import Event
from models.games.mind_reading.messages import Answered, Guessed
from models.games.mind_reading.settings import MindReadingSettings
from models.shares import wilson
from study.monitor.charts import Chart, share


class MindReadingTally:
    def __init__(self, settings: MindReadingSettings) -> None:
        self.conditions = list(settings.conditions)
        self.treatments: dict[int, dict[str, Any]] = {}
        self.answered, self.chose_target = Counter[str](), Counter[str]()
        self.moves = self.bot_moves = 0

    def see(self, game: int, event: Event, now: float) -> None:
        self.moves += isinstance(event, Guessed | Answered)
        match event:
            case Started():
                self.treatments[event.game] = event.treatment
            case Answered():
                given = self.treatments[game]
                self.answered[given["condition"]] += 1
                self.chose_target[given["condition"]] += event.color == given["target"]
            case Ended():
                del self.treatments[game]

    def science(self, now: float) -> dict[str, Any]:
        counts = [*(self.answered[name] for name in self.conditions), self.answered.total()]
        hits = [*(self.chose_target[name] for name in self.conditions), self.chose_target.total()]
        chart = Chart(
            "target_share",
            "Share answering with the target colour",
            "Condition",
            [*self.conditions, "All"],
            {"Observed": list(map(share, hits, counts, strict=True))},
            counts=counts,
            intervals=[
                wilson(*pair) if pair[1] else None for pair in zip(hits, counts, strict=True)
            ],
        )
        return {"charts": [chart]}
