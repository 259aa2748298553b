"""Windows and macOS, as far as Linux can stand in for them, and odd environments."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest

from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import http_client
from coordlab.server.store import Store
from tests.conftest import ROOT
from tests.server.test_play import QUICK, finish_game
from tests.support.otree_server import PATH, OtreeServer
from tests.support.raw import HANDSHAKE, ROOM_SOCKET, altered_server, connect, request_bytes
from tests.support.servers import arrive, history_of, local_server

WINDOWS = """
import mimetypes, platform, select, selectors
platform.system = lambda: "Windows"
for suffix in (".js", ".css", ".svg"):
    mimetypes.add_type("text/plain", suffix)

def limited(*lists_and_timeout):
    if max(map(len, lists_and_timeout[:3])) > 512:
        raise ValueError("too many file descriptors in select()")
    return select.select(*lists_and_timeout)

selectors.SelectSelector._select = staticmethod(limited)
"""
TRACED = """
import sqlite3, sqlite3.dbapi2
stock = sqlite3.connect

def connect(path, *arguments, **options):
    connection, said = stock(path, *arguments, **options), []
    def trace(statement):
        said.append(statement.replace(" ", "").lower())
        if statement.startswith("INSERT"):
            synced = any("fullfsync=on" in earlier for earlier in said)
            print("synced" if synced else "cached", statement.split()[2], flush=True)
    connection.set_trace_callback(trace)
    return connection

sqlite3.connect = sqlite3.dbapi2.connect = connect
"""


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    with altered_server(tmp_path_factory.mktemp("store"), WINDOWS) as server:
        yield server
        assert "Traceback" not in server.output()


def test_files_have_their_types_whatever_the_registry_says(windows):
    types = {"play.js": "text/javascript", "study.css": "text/css", "icon.svg": "image/svg+xml"}
    for name, kind in types.items():
        served = http_client().get(f"{windows.url}/static/global/{name}")
        assert served.headers["Content-Type"].partition(";")[0] == kind


def test_more_sockets_than_select_takes(windows):
    _, path = arrive(windows.create_session("mind_reading", 1, QUICK))
    with ExitStack() as stack:
        held = []
        for _ in range(600):
            held.append(stack.enter_context(connect(windows)))
            held[-1].sendall(request_bytes("GET", ROOM_SOCKET, HANDSHAKE))
        assert {raw.recv(12) for raw in held} == {b"HTTP/1.1 101"}
        assert '"over"' in finish_game(windows, path)[-1]


def test_a_code_page_without_the_euro_sign_stops_no_command(tmp_path):
    command = [sys.executable, "-m", "coordlab", "check", "mind_reading", "--set", "currency=EUR"]
    environment = os.environ | {"PYTHONIOENCODING": "cp932", "COORDLAB_STORE": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True)
    assert (done.stderr, b"Not fit to launch" in done.stdout) == (b"", True)


def test_every_write_asks_macos_to_reach_the_disk(tmp_path):
    with altered_server(tmp_path, TRACED) as server:
        server.create_session("mind_reading", 1, {})
        page = server.log_in().get(f"{server.url}/recruiting").text
        link = re.search(r"<summary>mind_reading</summary>.*?(http\S+?)\?", page, re.DOTALL)[1]
        Visitor().open(f"{link}?PROLIFIC_PID={'a' * 24}")
    written = set(re.findall(r"(synced|cached) (?:main\.)?(\w+)", server.output()))
    assert {("synced", name) for name in ("events", "recruits", "otree_session")} <= written
    assert {how for how, _ in written} == {"synced"}


VARIABLES = (
    *("DATABASE_URL", "DYNO", "WEB_CONCURRENCY", "FORWARDED_ALLOW_IPS", "SENTRY_DSN", "PORT"),
    *("OTREE_ADMIN_PASSWORD", "OTREE_IN_MEMORY", "COORDLAB_STUDIES", "COORDLAB_REHEARSAL"),
)


@pytest.mark.parametrize(
    ("stock", "variables"),
    [
        (False, dict.fromkeys(VARIABLES, "")),
        (True, dict.fromkeys(VARIABLES, " ")),
        (False, {"OTREE_IN_MEMORY": "1", "OTREE_EPHEMERAL": "1", "WEB_CONCURRENCY": "auto"}),
        (True, {"OTREE_IN_MEMORY": "1"}),
    ],
)
def test_blank_and_leftover_variables_change_nothing(tmp_path, stock, variables):
    server = OtreeServer("prodserver", ROOT, Store(tmp_path)) if stock else local_server(tmp_path)
    server.environment |= variables
    with server:
        session = server.create_session("mind_reading", 1, QUICK)
        arrive(session)
    assert history_of(server, session).session.opened.source == "live"
    assert "Traceback" not in server.output()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "postgres://lab:hunter2@127.0.0.1:port/study"),
        ("DATABASE_URL", "postgres://lab:hunter2%zz@127.0.0.1/study"),
        ("DATABASE_URL", '"postgres://lab:hunter2@127.0.0.1/study"'),
        ("OTREE_SECRET_KEY", "hunter2\udcff"),
        ("COORDLAB_STORE", str(ROOT / "README.md")),
    ],
)
def test_a_malformed_variable_gets_one_line(tmp_path, name, value):
    environment = os.environ | PATH | {"COORDLAB_STORE": str(tmp_path), name: value}
    for command in (["coordlab", "serve", "--port", "0"], ["otree", "prodserver", "127.0.0.1:0"]):
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=60)
        [line] = done.stderr.decode().splitlines()
        assert done.returncode and line.startswith("coordlab: ") and "hunter2" not in line
