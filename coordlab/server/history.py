"""The way back from a session's records to the session, in one pass.

A game is held in memory until it and all before it are over. Only those under way are played again.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from models.games.events import Ended, Opened, Started
from models.games.machine import Event, Machine
from models.games.session import Session, is_shared
from study.records import Record

See = Callable[[Record, Event], object]


@dataclass
class Game:
    started: Started
    machine: Machine
    events: list[tuple[Record, Event]] = field(default_factory=list)
    over: bool = False


class History:
    """`session` and `last` are up to date once `games` or `refold` has run, which is only once."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = iter(records)
        self.first = self.last = next(self._records)
        opened = self.first.event()
        assert isinstance(opened, Opened)
        self.session = Session(opened)

    def games(self, see: See) -> Iterator[Game]:
        """Every game, in order of starting. `see` is shown each event on the way."""
        session, held, waiting = self.session, dict[int, Game](), deque[Game]()
        for record in self._records:
            self.last, event = record, record.event()
            see(record, event)
            if game := held.get(record.game):  # a survey may come after its game has ended
                game.events.append((record, event))
                if not is_shared(event):
                    continue
            session.apply(record.game, event, record.clock)
            if isinstance(event, Started):
                held[event.game] = Game(event, session.machines.pop(event.game))
                waiting.append(held[event.game])
            elif isinstance(event, Ended):
                held.pop(record.game).over = True
                while waiting and waiting[0].over:
                    yield waiting.popleft()
        for number, game in held.items():
            session.machines[number] = game.machine
            for record, event in game.events:
                game.machine.apply(event, record.clock)
        yield from waiting

    def refold(self, see: See = lambda record, event: None) -> Session:
        deque(self.games(see), maxlen=0)
        return self.session
