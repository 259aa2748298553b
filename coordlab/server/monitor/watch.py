"""What the monitor remembers of a session, kept up event by event."""

import logging
from collections.abc import Callable
from typing import Any

from models.games.machine import Event
from models.games.settings import StudySettings
from study.monitor.charts import Tally
from study.monitor.color_guess import ColorGuessTally
from study.monitor.mind_reading import MindReadingTally
from study.monitor.name_game import NameGameTally
from study.records import Record

logger = logging.getLogger(__name__)

TALLIES: dict[str, Callable[[Any], Tally]] = {
    "mind_reading": MindReadingTally,
    "name_game": NameGameTally,
    "color_guess": ColorGuessTally,
}


class Watch:
    def __init__(self, settings: StudySettings) -> None:
        self.tally: Tally | None = TALLIES[settings.game](settings)
        self.last_heard: dict[
            str, float
        ] = {}  # the session's time at each person's last stored command

    def see(self, record: Record, event: Event) -> None:
        if record.person:
            self.last_heard[record.person] = record.clock
        try:
            if self.tally:
                self.tally.see(record.game, event, record.clock)
        except Exception:  # play matters more than its charts
            logger.exception("The monitor's charts have stopped for session %s", record.session)
            self.tally = None
