"""The share who answer with the target, by condition."""

from collections import Counter
from typing import Any

from coordlab.engine import Chart, Charts, Ended, Event, Started, share
from models.shares import wilson

from .messages import Answered, Guessed
from .settings import MindReadingSettings


class TargetCharts(Charts):
    def __init__(self, settings: MindReadingSettings) -> None:
        self.conditions = list(settings.conditions)
        self.treatments: dict[int, dict[str, Any]] = {}
        self.answered, self.chose_target = Counter[str](), Counter[str]()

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

    def charts(self, now: float) -> list[Chart]:
        counts = [*(self.answered[name] for name in self.conditions), self.answered.total()]
        hits = [*(self.chose_target[name] for name in self.conditions), self.chose_target.total()]
        chart = Chart(
            "Share answering with the target colour",
            "Condition",
            [*self.conditions, "All"],
            {"Observed": list(map(share, hits, counts, strict=False))},
            band="target_share",
            counts=counts,
            intervals=[
                wilson(*pair) if pair[1] else None for pair in zip(hits, counts, strict=True)
            ],
        )
        return [chart]
