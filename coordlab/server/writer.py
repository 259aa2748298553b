"""The thread that commits events, in batches, so that the event loop never waits for a disk.

There is one way to recover. When the log fails, for whatever reason, the server forgets all
that it holds in memory and reads it back from the log, just as after a kill. Nobody was told of
the events that it forgets, and browsers send their unanswered commands again.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Protocol

from coordlab.engine.records import Record
from coordlab.server.log import Log, Taken, open_log
from coordlab.server.store import Store

logger = logging.getLogger(__name__)

RETRY_SECONDS = 0.5
PING_SECONDS = 2.0


@dataclass
class Job:
    """Events to store together, and the messages that must wait until they are stored."""

    records: list[Record]
    mail: list[tuple[Callable[[str], None], str]] = field(default_factory=list)
    waiter: SimpleQueue[bool] | None = None  # is told whether they were stored


class Owner(Protocol):
    def recover(self, log: Log) -> None: ...
    def forget(self) -> None: ...
    def deliver(self, jobs: Sequence[Job]) -> None: ...


class Writer:
    def __init__(self, store: Store, owner: Owner) -> None:
        self._store, self._owner = store, owner
        self._jobs = SimpleQueue[Job | None]()
        self._thread = threading.Thread(target=self._run, name="log writer", daemon=True)
        self._stopping = threading.Event()
        self._trouble = ""
        self.busy_since: float | None = None

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._jobs.put(None)
        self._thread.join(timeout=5)

    def put(self, job: Job) -> None:
        self._jobs.put(job)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                with open_log(self._store) as log:
                    log.claim()
                    self._owner.recover(log)
                    while not (self._stopping.is_set() and self._jobs.empty()):
                        self._commit(log)
            except Exception as error:
                cause = str(error).partition("\n")[0] or repr(error)  # the rest may quote the data
                self._report("another server is using it" if type(error) is Taken else cause)
            self._owner.forget()
            self._settle(self._drain(), stored=False)
            self._stopping.wait(RETRY_SECONDS)

    def _commit(self, log: Log) -> None:
        try:
            first = self._jobs.get(timeout=PING_SECONDS)
        except Empty:
            return log.ping()  # a lost connection is a lost claim, so find out early
        jobs = [first, *self._drain()] if first else self._drain()
        if records := [record for job in jobs for record in job.records]:
            self.busy_since = time.monotonic()
            try:
                log.append(records)
            except Exception:
                self._settle(jobs, stored=False)
                raise
            finally:
                self.busy_since = None
            self._report("")
        self._owner.deliver(jobs)
        return self._settle(jobs, stored=True)

    def _drain(self) -> list[Job]:
        return [job for _ in range(self._jobs.qsize()) if (job := self._jobs.get())]

    def _settle(self, jobs: Sequence[Job], stored: bool) -> None:
        for job in jobs:
            if job.waiter:
                job.waiter.put(stored)

    def _report(self, trouble: str) -> None:
        if trouble == self._trouble:
            return
        self._trouble = trouble
        if trouble:
            logger.error("Play is paused until the event log can be written: %s", trouble)
        else:
            logger.warning("The event log works again, and play has resumed.")
