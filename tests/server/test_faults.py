"""Things break under a real server, and nothing is lost."""

import asyncio
import json
import resource
import socket
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from random import Random

import psycopg2
import pytest
from websockets.exceptions import ConnectionClosed

import coordlab
from coordlab.engine.events import Consented, Surveyed
from coordlab.rehearsal.audit import audit, went_wrong
from coordlab.rehearsal.crowd import Crowd
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import http_client
from coordlab.server.recruiting.blocklist import is_blocked
from coordlab.studies import resolve
from mind_reading.messages import Guessed
from models.errors import InputError
from tests.server.test_play import QUICK, finish_game
from tests.support.servers import (
    Socket,
    arrive,
    download_table,
    eventually,
    history_of,
    local_server,
)

NAMING = {"players": 8, "rounds": 20, "start_seconds": 0, "feedback_seconds": 0, "max_rounds": 999}
NAMING |= {"rematch_seconds": 0.2, "round_seconds": 10}


@contextmanager
def playing(server, study="name_game", people=8, changes=NAMING):
    """A rehearsal goes on meanwhile, and afterwards nothing may be amiss with it."""
    session = server.create_session(study, people, changes)
    crowd = Crowd(server, resolve(study, changes), "tp", (0.02, 0.1), Random(0))
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(asyncio.run, crowd.play(session, people, 0, 0))
        yield crowd, session, done
    done.result()
    summary = audit(crowd, history_of(server, session).records)
    assert (summary["finished"], went_wrong(summary)) == (people, False)


def once_under_way(crowd):
    eventually(lambda: len(crowd.tally.acknowledged) > 20)


def check_nothing_is_acknowledged(crowd):
    time.sleep(0.7)  # for what was stored just before
    before = len(crowd.tally.acknowledged)
    time.sleep(1.5)
    assert len(crowd.tally.acknowledged) == before < 8 * 20


def test_the_database_goes_away_and_comes_back(postgres, tmp_path):
    with (
        local_server(tmp_path, postgres.new_database()) as server,
        playing(server) as (crowd, session, _),
    ):
        once_under_way(crowd)
        postgres.stop()
        try:
            check_nothing_is_acknowledged(crowd)
            page = http_client().get(session["session_wide_url"])
            assert (page.status_code, "Nothing is lost" in page.text) == (503, True)
        finally:
            postgres.start()


@contextmanager
def full_disk(server):
    if url := server.store.database_url:
        connection = psycopg2.connect(url)
        connection.autocommit = True
        run = connection.cursor().execute
        run("ALTER TABLE coordlab.events ADD CONSTRAINT no_room CHECK (false) NOT VALID")
        yield
        run("ALTER TABLE coordlab.events DROP CONSTRAINT no_room")
        connection.close()
    else:  # the kernel refuses this process's every write to a file
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, -1))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (-1, -1))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_pauses_play(tmp_path, new_database):
    with local_server(tmp_path, new_database()) as server, playing(server) as (crowd, _, _):
        once_under_way(crowd)
        with full_disk(server):
            check_nothing_is_acknowledged(crowd)


def test_a_new_server_waits_for_the_old_one_and_then_takes_over(tmp_path, new_database):
    url = new_database()
    with local_server(tmp_path, url) as old:
        session = old.create_session("mind_reading", 1, QUICK)
        _, path = arrive(session)
        with Socket(old, path) as first, local_server(tmp_path, url) as new:
            eventually(lambda: "another server is using it" in new.output())
            with Socket(new, path) as second:
                second.send_text(
                    json.dumps({"type": "guess", "round": 1, "color": "blue", "id": 1})
                )
                assert first.ask(type="guess", round=1, color="red")["refused"] is None
                old.process.terminate()
                with suppress(ConnectionClosed):
                    assert second.receive()["view"]["guess"] == "red"
            with Socket(new, path) as third:
                assert third.until("result")["guess"] == "red"
                assert third.ask(type="next", round=1)["refused"] is None
    assert [event.color for _, event in history_of(new, session).of(Guessed)] == ["red"]


def test_the_admin_exports_and_creates_sessions_during_play_and_nothing_is_lost(server):
    def meddle(job, done):
        while not done.done():
            job()

    admin = server.log_in()
    with (
        playing(server, "mind_reading", 16, QUICK) as (_, session, done),
        ThreadPoolExecutor(4) as threads,
    ):
        jobs = [
            lambda: admin.get(f"{server.url}/session_data/{session['code']}").raise_for_status(),
            lambda: server.rest("GET", "/api/export_wide").raise_for_status(),
            lambda: server.create_session("mind_reading", 5, {}) and time.sleep(0.5),
            lambda: download(server, admin),
        ]
        list(threads.map(meddle, jobs, [done] * 4))
    history = history_of(server, session)
    assert len(list(history.of(Consented))) == len(list(history.of(Surveyed))) == 16
    places = server.rest("POST", f"/api/get_session/{session['code']}").json()["participants"]
    assert {(place["status"], bool(place["label"])) for place in places} == {("finished", True)}


def download(server, admin):
    reply = json.loads(download_table(server, admin, "intake", "participants"))
    assert reply["data"].startswith("session,source")


def test_admin_pages_that_hang_hold_up_neither_a_page_nor_the_monitor(postgres, tmp_path):
    with local_server(tmp_path, url := postgres.new_database()) as server:
        session, admin = server.create_session("mind_reading", 2, QUICK), server.log_in()
        arrive(session)
        paths = [f"/SessionPayments/{session['code']}", "/recruiting"] * 20
        admin.get(server.url + paths[1]).raise_for_status()
        with ThreadPoolExecutor(len(paths)) as threads, closing(psycopg2.connect(url)) as other:
            other.cursor().execute("LOCK TABLE coordlab.payouts")
            hanging = [threads.submit(admin.get, server.url + path) for path in paths]
            time.sleep(1)
            assert arrive(session)[1]
            admin.get(f"{server.url}/monitor/{session['code']}/state").raise_for_status()
            assert not any(request.done() for request in hanging)


def test_forgetting_waits_for_otrees_database_without_stopping_play(sqlite_server):
    store = sqlite_server.store
    visitor = Visitor()
    link = sqlite_server.create_session("mind_reading", 1, QUICK)["session_wide_url"]
    path = visitor.reach_game(f"{link}?participant_label=waits1")
    coordlab.block(ids=["waits1"], data=store.folder)
    with (
        closing(sqlite3.connect(store.folder / "otree.sqlite3")) as creating,
        ThreadPoolExecutor(1) as thread,
    ):
        creating.execute("BEGIN IMMEDIATE")
        forgetting = thread.submit(coordlab.forget, "waits1", store.folder, unpaid=True)
        time.sleep(1)
        finish_game(sqlite_server, path)
        assert not forgetting.done()
        with pytest.raises(InputError, match="locked"):
            forgetting.result()
    assert is_blocked(store, "waits1")


def test_the_audit_notices_a_lost_a_doubled_and_a_mispaid_move(sqlite_server):
    with playing(sqlite_server, "mind_reading", 1, QUICK) as (crowd, session, _):
        pass
    records = history_of(sqlite_server, session).records
    move = next(r for r in records if (r.person, r.request) in crowd.tally.acknowledged)
    lost = [record for record in records if record != move]
    assert audit(crowd, lost)["moves_lost"] == 1
    doubled = sorted([*records, move], key=lambda record: record.seq)
    assert audit(crowd, doubled)["moves_doubled"] == 1
    crowd.shown_totals[move.person] = "$0.01"
    assert audit(crowd, records)["earnings_mismatched"] == 1


def test_silent_flooding_and_slow_connections_disturb_nobody(sqlite_server):
    other = sqlite_server.create_session("mind_reading", 2, QUICK)
    (slow, silent_path), (_, flooding_path) = arrive(other), arrive(other)
    closed_with = []

    def flood():
        for _ in range(20):
            with (
                Socket(sqlite_server, flooding_path) as flooding,
                pytest.raises(ConnectionClosed) as closed,
            ):
                for _ in range(500):
                    flooding.send_text('{"type": "look"}')
                while True:
                    flooding.receive()
            closed_with.append(closed.value.code)

    with (
        socket.create_connection(("127.0.0.1", sqlite_server.port)) as trickle,
        Socket(sqlite_server, silent_path),
    ):
        path = slow.page.url.removeprefix(sqlite_server.url)
        trickle.sendall(f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\na=".encode())
        flooder = threading.Thread(target=flood)
        flooder.start()
        with playing(sqlite_server):
            flooder.join()
    assert closed_with == [1008] * 20


def handshake(path):
    return (
        f"GET {path} HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    ).encode()


def test_a_browser_that_leaves_as_its_socket_opens_leaves_nothing_behind(sqlite_server):
    session = sqlite_server.create_session("mind_reading", 1, QUICK)
    _, path = arrive(session)
    for opened in [path, "/create_session"] * 5:
        with socket.create_connection(("127.0.0.1", sqlite_server.port)) as raw:
            raw.sendall(handshake(opened))
    admin, state = sqlite_server.log_in(), f"{sqlite_server.url}/monitor/{session['code']}/state"
    eventually(lambda: admin.get(state).json()["connected"] == 0)
    assert "Traceback" not in sqlite_server.output()


def test_an_idle_socket_carries_traffic_before_a_proxy_would_close_it(sqlite_server):
    _, path = arrive(sqlite_server.create_session("name_game", 24, {}))
    with socket.create_connection(("127.0.0.1", sqlite_server.port), timeout=54) as raw:
        raw.sendall(handshake(path))
        received = b""
        while b'"lobby"' not in received:
            received += raw.recv(4096)
        assert raw.recv(4096)[0] == 0x89  # a ping, even if the page's own timers have stalled


def test_a_stranger_cannot_slip_an_order_into_an_admin_socket(sqlite_server):
    code = sqlite_server.create_session("mind_reading", 1, {})["code"]
    with Socket(sqlite_server, "/delete_sessions") as stranger, pytest.raises(ConnectionClosed):
        stranger.send_text(json.dumps([code]))
        stranger.receive()
    assert code in sqlite_server.rest("GET", "/api/sessions").text


def test_otrees_own_export_runs_no_formula(sqlite_server):
    sqlite_server.rest(
        "POST",
        "/api/sessions",
        session_config_name="mind_reading",
        num_participants=1,
        label="=1+1",
    )
    assert ",'=1+1," in sqlite_server.rest("GET", "/api/export_wide").text


def test_kills_in_the_colour_game_lose_nothing(new_database):
    changes = {"players": 6, "games": ["automata", "random"]}
    summary = coordlab.rehearse(
        "color_guess", 6, changes=changes, kills=2, seed=3, database_url=new_database()
    ).summary
    assert (summary["finished"], summary["kills"], went_wrong(summary)) == (6, 2, False)
