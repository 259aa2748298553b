"""What the monitor remembers of a session, kept up event by event."""

import logging

from coordlab.engine.charts import Charts
from coordlab.engine.machine import Event
from coordlab.engine.records import Record
from coordlab.engine.session import Session

logger = logging.getLogger(__name__)


class Watch:
    def __init__(self, session: Session) -> None:
        self.blame, self.troubles = session.game.blame, list[str]()
        self.charts = session.game.charts(session.settings)
        self.last_heard: dict[str, float] = {}  # the time of each person's last stored command

    def see(self, record: Record, event: Event) -> None:
        if record.person:
            self.last_heard[record.person] = record.clock
        try:
            self.charts.see(record.game, event, record.clock)
        except Exception as error:  # play matters more than its charts
            logger.exception("The monitor's charts have stopped for session %s", record.session)
            self.charts, self.troubles = Charts(None), [f"The charts stopped: {self.blame(error)}"]
