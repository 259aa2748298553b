"""The log, and the hub's promise that nobody hears of an event before it is stored."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from coordlab.engine import commands
from coordlab.server.clock import Clock, SessionClock
from coordlab.server.hub import Hub, Unavailable
from coordlab.server.live_session import LiveSession
from coordlab.server.log import PostgresLog, SqliteLog, Taken, open_log
from coordlab.server.monitor.snapshot import running
from coordlab.server.store import Store
from coordlab.server.writer import Job
from coordlab.testing import Table
from mind_reading.machine import MindReading
from tests.games.test_session import FORMS
from tests.support.servers import eventually


@pytest.fixture
def store(tmp_path, new_database):
    return Store(tmp_path, new_database())


@pytest.fixture
def hub(store):
    hub = Hub(store)
    yield hub
    hub.stop()


@pytest.fixture
def records():
    table = Table("mind_reading")
    table.enter("ann")
    table.do("ann", commands.AnswerQuiz(answers={"q": "\x00 100% '李"}, wrong=[]))
    return table.records


def arrive(hub, person):
    live = hub.host("session1", lambda: Table("mind_reading").session.opened)
    hub.ask(live, lambda session, step: session.run(person, commands.Arrive(), step))


def test_records_come_back_as_written(store, records):
    with open_log(store) as log:
        assert log.sessions() == []
        log.claim()
        log.append(records)
    with open_log(store) as log:
        assert list(log.read("session1")) == records
        assert log.sessions() == log.unfinished() == ["session1"]


def test_a_log_longer_than_a_page_comes_back_whole(store, records, monkeypatch):
    with open_log(store) as log:
        log.claim()
        log.append(records)
        for size in range(1, len(records) + 2):
            monkeypatch.setattr("coordlab.server.log.PAGE", size)
            assert list(log.read("session1")) == records
            assert [record.seq for record in log.read("session1", "consented")] == [2]


def test_a_batch_with_a_repeated_number_is_refused_whole(store, records):
    with open_log(store) as log:
        log.claim()
        log.append(records[:2])
        with pytest.raises(Exception, match=r"(?i)unique"):
            log.append([records[2], records[1]])
        assert list(log.read("session1")) == records[:2]


def test_one_writer_at_a_time(store):
    with open_log(store) as first, open_log(store) as second:
        first.claim()
        with pytest.raises(Taken):
            second.claim()


def test_a_page_waits_until_its_event_is_stored(hub, monkeypatch):
    arrive(hub, "ann")
    disk = threading.Event()
    for kind in (SqliteLog, PostgresLog):
        slow = lambda log, rows, append=kind.append: disk.wait() and append(log, rows)  # noqa: E731
        monkeypatch.setattr(kind, "append", slow)
    page = threading.Thread(target=arrive, args=(hub, "bob"))
    page.start()
    page.join(0.3)
    assert page.is_alive()
    disk.set()
    page.join()
    with open_log(hub.store) as log:
        assert list(log.read("session1"))[-1].event().person == "bob"


def test_what_could_not_be_stored_is_refused_and_forgotten(hub, monkeypatch):
    arrive(hub, "ann")
    with monkeypatch.context() as broken:
        for kind in (SqliteLog, PostgresLog):
            broken.setattr(kind, "append", lambda *_: 1 / 0)
        with pytest.raises(Unavailable):
            arrive(hub, "bob")
    eventually(lambda: hub.at_hand("session1") is None)
    arrive(hub, "cat")
    assert list(hub.host("session1").session.people) == ["ann", "cat"]


def test_no_session_is_loaded_between_a_failure_and_the_recovery(hub, monkeypatch):
    """Recovery would replace it, and leave its sockets listening to nothing."""
    arrive(hub, "ann")
    monkeypatch.setattr(hub._ready, "wait", lambda seconds: hub.forget() or True)
    with pytest.raises(Unavailable):
        hub.host("session1")


def test_many_who_return_at_once_read_their_session_once(hub, monkeypatch):
    arrive(hub, "ann")
    del hub._sessions["session1"]
    loads, load = [], hub._load
    monkeypatch.setattr(
        hub, "_load", lambda *a, **k: loads.append(time.sleep(0.2)) or load(*a, **k)
    )
    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(hub.host, ["session1"] * 8))) == len(loads) == 1


def test_no_clock_runs_while_other_sessions_are_still_being_read(store, hub, monkeypatch):
    for code in ("session1", "session2"):
        live = hub.host(code, lambda: Table("mind_reading").session.opened)
        for command in (commands.Arrive(), *FORMS[:2], commands.Connect()):
            hub.ask(live, lambda session, step, c=command: session.run("ann", c, step), "ann")
    hub.stop()
    again, now = Hub(store), [0.0]
    monkeypatch.setattr(again.clock, "now", lambda: now[0])
    load = again._load

    def slowly(*arguments):
        now[0] += 100
        return load(*arguments)

    monkeypatch.setattr(again, "_load", slowly)
    with open_log(store) as log:
        again.recover(log)
    assert [again.at_hand(code).clock.now() < 50 for code in ("session1", "session2")] == [True] * 2


def test_a_finished_session_leaves_memory_and_can_come_back(hub, monkeypatch):
    live = hub.host("session1", lambda: Table("mind_reading").session.opened)
    for command in (commands.Arrive(), *FORMS[:2], commands.Connect()):
        hub.submit(live, "ann", command)
    monkeypatch.setattr("coordlab.server.hub.IDLE_SECONDS", 0)
    hub._tick(live)
    assert hub.at_hand("session1") is live
    hub.ask(live, lambda session, step: session.run("ann", commands.Leave(), step))
    assert list(live.session.machines) == [0]
    hub._tick(live)
    assert hub.at_hand("session1") is None
    left_at = live.clock.now()
    time.sleep(0.1)
    assert hub.host("session1").session.people == live.session.people
    assert hub.host("session1").clock.now() >= left_at + 0.1


def test_an_error_in_a_timer_stops_neither_the_clock_nor_another_game(hub, monkeypatch):
    table = Table("mind_reading", matching_seconds=0.1)
    live = hub.host("session1", lambda: table.session.opened)
    ask = MindReading._next_question
    monkeypatch.setattr(
        MindReading, "_next_question", lambda game: 1 / 0 if game.person == "ann" else ask(game)
    )
    for person in ("ann", "bob"):
        for command in (commands.Arrive(), *FORMS[:2], commands.Connect()):
            hub.submit(live, person, command)

    async def a_moment():
        clock = asyncio.create_task(hub.keep_time())
        while live.clock.now() < 0.3:
            await asyncio.sleep(0.02)
        assert not clock.done()

    asyncio.run(a_moment())
    assert live.session.view("bob", 0)["phase"] == "guess"
    assert running(live, 0, {}, "")["faults"][0].endswith("ZeroDivisionError: division by zero")


def test_the_clock_stands_still_through_a_stall():
    wall = [100.0]
    clock = Clock(lambda: wall[0])
    session = SessionClock(clock, start=7)
    session.pause(False, 7)
    readings = []
    for passed in (0.25, 0.25, 90, 0.25):
        wall[0] += passed
        clock.beat()
        readings.append(session.now())
    assert readings == [7.25, 7.5, 8, 8.25]


def test_a_pause_holds_the_clock_at_the_time_that_the_log_gives_it():
    table, ticks = Table("mind_reading"), count()
    clock = SessionClock(Clock(lambda: next(ticks) / 100))  # time passes during a step
    live, job = LiveSession("session1", table.session, clock, 1, None), Job([])
    with live.step(job) as step:
        table.session.direct(commands.Pause(paused=True), step)
    assert clock.now() == job.records[-1].clock


def test_a_quiet_wait_is_stored_as_it_passes():
    table = Table("name_game")
    table.enter("ann")
    clock = SessionClock(Clock(lambda: 0.0))
    live, job = LiveSession("session1", table.session, clock, len(table.records), None), Job([])
    for second in range(543):
        clock.set(second)
        if live.is_due():
            live.tick(job)
    table.records += job.records
    table.restart()
    assert (table.person("ann").waiting_pay, table.view("ann")["seconds_left"]) == (135, 60)
