"""Where pages, sockets and the clock meet the sessions.

- Nobody hears of an event before it is stored. Every message waits its turn behind the writer.
- Pages call from threads and sockets from the event loop, so one lock guards the sessions. It is
  never held over I/O.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from queue import Empty, SimpleQueue
from weakref import WeakValueDictionary

from coordlab.catalog import find_game
from coordlab.engine.commands import Connect, Disconnect
from coordlab.engine.events import Opened
from coordlab.engine.machine import Command
from coordlab.engine.person import ADMISSION
from coordlab.engine.records import Unreadable, reading_one_session
from coordlab.engine.session import Session, Step
from coordlab.server.clock import BEAT_SECONDS, STALL_SECONDS, Clock, SessionClock
from coordlab.server.history import History
from coordlab.server.live_session import LiveSession, Outbox
from coordlab.server.log import Log, open_log
from coordlab.server.monitor.watch import Watch
from coordlab.server.store import Store
from coordlab.server.writer import Job, Writer

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 5.0  # how long a page waits for the log
IDLE_SECONDS = 600.0  # a session with nothing going on then leaves memory
MAX_TABS = 5
RESTARTING, OPEN_ELSEWHERE = 1012, 4001  # socket close codes


class Unavailable(Exception):
    """The log cannot be written just now. Try again."""


class Broken(Unavailable):
    """The log works, but this one session cannot be read from it."""


class Hub:
    def __init__(self, store: Store, seed: str | None = None) -> None:
        self.store, self._seed = store, seed
        self.clock = Clock()
        self._writer = Writer(store, self)
        self._lock = threading.RLock()
        self._ready = threading.Event()
        self._sessions: dict[str, LiveSession] = {}
        self._resting: dict[str, SessionClock] = {}  # of idle sessions, whose time goes on
        self._loading = WeakValueDictionary[str, threading.Lock]()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._stopping = False
        self.unreadable: dict[str, str] = {}  # why, by session

    # For pages, which may block.

    def host(self, code: str, opening: Callable[[], Opened] | None = None) -> LiveSession | None:
        """The session, from memory or the log. If it is in neither, `opening` begins it."""
        with self._lock:
            self._writer.start()
        self._ready.wait(PATIENCE_SECONDS)
        with self._lock:  # the log may have failed again since it woke us
            if not self._ready.is_set():
                raise Unavailable
            sessions = self._sessions
            loading = self._loading.setdefault(code, threading.Lock())
        with loading:  # everyone comes back at once after a restart, and one reading serves all
            if live := sessions.get(code):
                live.used = time.monotonic()
                return live
            try:
                with open_log(self.store) as log:
                    live = self._load(log, code)
            except Broken:
                raise
            except Exception as error:
                logger.error("Cannot read session %s: %r", code, error)
                raise Unavailable from error
            with self._lock:
                if sessions is not self._sessions:  # what we read may predate an outage
                    raise Unavailable
                if live:
                    self._adopt(live)
                elif opening:
                    live = self._open(code, opening())
                return live

    def ask[T](
        self, live: LiveSession, work: Callable[[Session, Step], T], person: str | None = None
    ) -> T:
        """Do `work` on the session, and return its result once all that it saw is stored."""
        waiter = SimpleQueue[bool]()
        with self._job(live, waiter) as job, live.step(job, person) as step:
            result = work(live.session, step)
        with suppress(Empty):
            if waiter.get(timeout=PATIENCE_SECONDS):
                return result
        raise Unavailable

    # For the gateway and sockets, on the event loop.

    async def becomes_writer(self) -> bool:
        """Whether this server holds the claim on the log, now or after a short wait."""
        if not self._ready.is_set():
            with self._lock:
                self._writer.start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._ready.is_set() and time.monotonic() < deadline:
            await asyncio.sleep(BEAT_SECONDS)
        return self._ready.is_set()

    def at_hand(self, code: str) -> LiveSession | None:
        return self._sessions.get(code)

    def attach(self, live: LiveSession, person: str, outbox: Outbox) -> None:
        with self._lock:
            tabs = live.outboxes.setdefault(person, [])
            tabs.append(outbox)
            if len(tabs) > MAX_TABS:
                tabs.pop(0).close(OPEN_ELSEWHERE)
            self.submit(live, person, Connect())

    def detach(self, live: LiveSession, person: str, outbox: Outbox) -> None:
        with self._lock, suppress(Unavailable):
            tabs = live.outboxes.get(person, [])
            if outbox in tabs:
                tabs.remove(outbox)
                if not tabs:
                    del live.outboxes[person]
                    if not self._stopping:
                        self.submit(live, person, Disconnect())

    def submit(
        self, live: LiveSession, person: str, command: Command, reply_to: Outbox | None = None
    ) -> None:
        with self._job(live) as job:
            if live.is_due():  # as a step of its own, so that rehearsals time this move alone
                live.tick(job)
            with live.step(job, person, command, reply_to) as step:
                live.session.run(person, command, step)

    async def keep_time(self) -> None:
        """The clock task: timeouts and bots' moves. It runs for as long as the server does."""
        self._loop = asyncio.get_running_loop()
        with self._lock:
            self._writer.start()
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            busy_since = self._writer.busy_since
            if busy_since is None or time.monotonic() - busy_since < STALL_SECONDS:
                self.clock.beat()
            with self._lock:
                for live in list(self._sessions.values()):
                    self._tick(live)

    def stop_clocks(self) -> None:
        """The server is about to close every socket, which is none of its players' doing."""
        self._stopping = True
        self.clock.stop()

    def stop(self) -> None:
        self._writer.stop()

    # For the writer's thread.

    def recover(self, log: Log) -> None:
        loaded = []
        for code in log.unfinished():
            with suppress(Broken):
                loaded.append(self._load(log, code))
        with self._lock:  # no clock may run before now, as no view could be sent
            for live in filter(None, loaded):
                self._adopt(live)
        self._ready.set()

    def forget(self) -> None:
        with self._lock:
            self._ready.clear()
            self._resting.clear()
            forgotten, self._sessions = self._sessions, {}
            for live in forgotten.values():
                for outbox in [outbox for tabs in live.outboxes.values() for outbox in tabs]:
                    self._on_loop(outbox.close, RESTARTING)

    def deliver(self, jobs: Sequence[Job]) -> None:
        if mail := [letter for job in jobs for letter in job.mail]:
            self._on_loop(_post, mail)

    @contextmanager
    def _job(self, live: LiveSession, waiter: SimpleQueue[bool] | None = None) -> Iterator[Job]:
        with self._lock:
            if self._sessions.get(live.code) is not live:
                raise Unavailable
            job = Job([], waiter=waiter)
            try:
                yield job
            finally:
                self._writer.put(job)

    def _tick(self, live: LiveSession) -> None:
        try:
            if live.has_waited_enough(self.clock.now()):
                with self._job(live) as job, live.step(job) as step:
                    live.session.go_on(step)
            elif live.is_due():
                with self._job(live) as job:
                    live.tick(job)
            elif live.is_idle(IDLE_SECONDS):
                with self._job(live) as job, live.step(job) as step:
                    live.session.mark_time(step)
                self._resting[live.code] = self._sessions.pop(live.code).clock
        except Exception:
            logger.exception("Error in session %s", live.code)

    def _load(self, log: Log, code: str) -> LiveSession | None:
        if not (first := next(records := log.read(code), None)):
            return None
        try:
            with reading_one_session():
                history = History(chain([first], records))
                watch = Watch(history.session)
                session, last = history.refold(watch.see), history.last
        except Unreadable as error:
            self.unreadable[code] = str(error)
            logger.error("Cannot read session %s: %s", code, error)
            raise Broken from error
        self.unreadable.pop(code, None)
        clock = self._resting.pop(code, None) or SessionClock(self.clock, last.clock)
        return LiveSession(code, session, clock, last.seq + 1, self._seed, watch)

    def _adopt(self, live: LiveSession) -> None:
        self._sessions[live.code], live.resumed_at = live, self.clock.now()
        with self._job(live) as job, live.step(job) as step:
            live.session.resume(step)

    def _open(self, code: str, opened: Opened) -> LiveSession:
        live = LiveSession(
            code, Session(opened, find_game(opened.game)), SessionClock(self.clock), 0, self._seed
        )
        self._writer.put(Job([live.record(ADMISSION, opened, 0.0, None, None)]))
        self._adopt(live)
        return live

    def _on_loop[T](self, call: Callable[[T], None], argument: T) -> None:
        if self._loop:
            with suppress(RuntimeError):  # the loop has closed, and its sockets with it
                self._loop.call_soon_threadsafe(call, argument)


def _post(mail: list[tuple[Callable[[str], None], str]]) -> None:
    for put, text in mail:
        put(text)
