"""Admission: each person starts at once, in the emptiest cell.

A cell counts those who finished or are still playing, so the next arrival replaces a dropout.
"""

from collections import Counter
from collections.abc import Iterable
from random import Random

from coordlab.engine import Connected, Disconnected, Event, Events, Left, Machine, Started, View

from .settings import MindReadingSettings

Slot = tuple[str, int, str]  # condition, the sequence's number, target colour


class Cells(Machine):
    def __init__(self, settings: MindReadingSettings, places: int) -> None:
        self.conditions = settings.conditions
        self.targets = ("red", "blue") if settings.swap_colors else ("red",)
        self.filled = Counter[Slot]()
        self.playing: dict[str, Slot] = {}
        self.arrivals: list[str] = []
        self.games = 0

    def advance(self, now: float, rng: Random) -> Events:
        while self.arrivals:
            condition, number, target = min(self._slots(), key=lambda s: self._crowding(s, rng))
            treatment = {
                "condition": condition,
                "sequence": number,
                "signals": self.conditions[condition][number - 1],
                "target": target,
            }
            yield Started(self.games + 1, self.arrivals[:1], treatment, {})

    def apply(self, event: Event, now: float) -> Iterable[str]:
        match event:
            case Connected():
                self.arrivals.append(event.person)
            case Started(people=[person], treatment=given):
                self.arrivals.remove(person)
                self.games = event.game
                self.playing[person] = (given["condition"], given["sequence"], given["target"])
                self.filled[self.playing[person]] += 1
            case Left() if event.person in self.playing:
                slot = self.playing.pop(event.person)
                if event.outcome != "finished":
                    self.filled[slot] -= 1
            case Left() | Disconnected() if event.person in self.arrivals:
                self.arrivals.remove(event.person)
        return ()

    def view(self, person: str, now: float) -> View:
        return {"phase": "matching"}

    def _slots(self) -> Iterable[Slot]:
        for condition, sequences in self.conditions.items():
            for number in range(1, len(sequences) + 1):
                yield from ((condition, number, target) for target in self.targets)

    def _crowding(self, slot: Slot, rng: Random) -> tuple[int, int, float]:
        condition, number, _ = slot
        in_cell = sum(self.filled[condition, number, target] for target in self.targets)
        return in_cell, self.filled[slot], rng.random()
