"""A session in the server's memory: its machine, its clock and its open sockets."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, Protocol

from coordlab.engine.machine import Command, Event
from coordlab.engine.records import Record, encode
from coordlab.engine.session import Session, Step
from coordlab.server.clock import SessionClock
from coordlab.server.monitor.watch import Watch
from coordlab.server.rate_limiter import RateLimiter
from coordlab.server.writer import Job

MARK_SECONDS = 5.0
# After an outage a session stands still until all whom it cut off are back, within these bounds.
LEAST_WAIT_SECONDS, MOST_WAIT_SECONDS = 3.0, 15.0


class Outbox(Protocol):
    def put(self, text: str) -> None: ...
    def close(self, code: int) -> None: ...


class LiveSession:
    def __init__(
        self,
        code: str,
        session: Session,
        clock: SessionClock,
        seq: int,
        seed: str | None,
        watch: Watch | None = None,
    ) -> None:
        self.code, self.session, self.clock, self.seq = code, session, clock, seq
        self.outboxes: dict[str, list[Outbox]] = {}
        self.rate_limiters = defaultdict[str, RateLimiter](RateLimiter)
        self.rng = Random(seed and f"{seed} {seq}")
        self.used = time.monotonic()
        self.resumed_at = 0.0  # by the server's clock
        self.marked = 0.0  # the session's time at its last event
        self.watch = watch or Watch(session)

    def is_due(self) -> bool:
        deadline = self.session.timers.next_deadline()
        return deadline is not None and self.clock.now() >= min(
            deadline, self.marked + MARK_SECONDS
        )

    def has_waited_enough(self, now: float) -> bool:
        if (awaited := self.session.awaited) is None:
            return False
        return now - self.resumed_at >= (MOST_WAIT_SECONDS if awaited else LEAST_WAIT_SECONDS)

    def tick(self, job: Job) -> None:
        with self.step(job) as step:
            self.session.tick(step)
            if not step.events:
                self.session.mark_time(step)

    def is_idle(self, seconds: float) -> bool:
        quiet = not self.outboxes and self.session.timers.next_deadline() is None
        return quiet and len(self.session.machines) == 1 and time.monotonic() - self.used > seconds

    @contextmanager
    def step(
        self,
        job: Job,
        person: str | None = None,
        command: Command | None = None,
        reply_to: Outbox | None = None,
    ) -> Iterator[Step]:
        """Turn the machine, then fill `job` with the events to store and the views to send."""
        self.used = time.monotonic()
        step = Step(self.clock.now(), self.rng)
        request = command.id if command else None
        try:
            yield step
            self._address(job, step, person, request, reply_to)
        finally:  # whatever was applied is stored, so that memory and log never part
            for place, (game, event) in enumerate(step.events):
                cause = (person, request) if place == step.caused_from else (None, None)
                job.records.append(self.record(game, event, step.now, *cause))
                self.watch.see(job.records[-1], event)
            self.clock.pause(self.session.stands_still, step.now)

    def record(
        self, game: int, event: Event, now: float, person: str | None, request: int | None
    ) -> Record:
        record = Record.of(event, self.code, self.seq, game, now, time.time(), (person, request))
        self.seq, self.marked = self.seq + 1, now
        return record

    def _address(
        self, job: Job, step: Step, person: str | None, request: int | None, reply_to: Outbox | None
    ) -> None:
        shared: dict[str, Any] = {}
        if request is not None and self.session.opened.source == "rehearsal":
            shared["cause"] = [person, request]  # lets a rehearsal time a move's whole effect
        reply = shared | {"reply": request, "refused": step.refusal}
        mail = []
        for code in step.touched & self.outboxes.keys():
            try:
                view = {"view": self.session.view(code, step.now)}
                for outbox in self.outboxes[code]:
                    mail.append(
                        (outbox.put, encode(view | (reply if outbox is reply_to else shared)))
                    )
            except Exception as error:
                self.session.fault(self.session.people[code].game, error, step)
                return self._address(job, step, person, request, reply_to)
        job.mail += mail
        return None
