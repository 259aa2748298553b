"""The way back from a session's records to the session, in one pass.

A game is held in memory until it and all before it are over. Only those under way are played again.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from coordlab.catalog import find_game
from coordlab.engine.events import Ended, Opened, Started
from coordlab.engine.machine import Event, Machine
from coordlab.engine.records import GroupLog, Record
from coordlab.engine.session import Session

See = Callable[[Record, Event], object]


class History:
    """`session` and `last` are up to date once `games` or `refold` has run, which is only once."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = iter(records)
        self.first = self.last = next(self._records)
        opened = self.first.event()
        assert isinstance(opened, Opened)
        self.session = Session(opened, find_game(opened.game))

    def games(self, see: See) -> Iterator[GroupLog]:
        """Every game, in order of starting. `see` is shown each event on the way."""
        session, held, waiting = self.session, dict[int, GroupLog](), deque[GroupLog]()
        set_aside: dict[int, Machine] = {}
        for record in self._records:
            self.last, event = record, record.event()
            see(record, event)
            if game := held.get(record.game):  # a survey may come after its game has ended
                game.events.append((record, event))
                if not event.shared:
                    continue
            session.apply(record.game, event, record.clock)
            if isinstance(event, Started):
                set_aside[event.game] = session.machines.pop(event.game)
                held[event.game] = GroupLog(event)
                waiting.append(held[event.game])
            elif isinstance(event, Ended):
                held.pop(record.game).over = True
                del set_aside[record.game]
                while waiting and waiting[0].over:
                    yield waiting.popleft()
        for number, game in held.items():
            session.machines[number] = set_aside[number]
            for record, event in game.events:
                set_aside[number].apply(event, record.clock)
        yield from waiting

    def refold(self, see: See = lambda record, event: None) -> Session:
        deque(self.games(see), maxlen=0)
        return self.session
