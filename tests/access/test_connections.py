"""Visitors who hold connections and say nothing, and those who fill the log."""

import logging
from contextlib import ExitStack

import pytest

from coordlab.server.gateway.server_log import Rationing
from tests.server.test_play import QUICK
from tests.support.raw import (
    FORM,
    HANDSHAKE,
    ROOM_SOCKET,
    altered_server,
    connect,
    is_closed,
    request_bytes,
)
from tests.support.servers import Socket, arrive

FEW_FILES = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))"
OPENINGS = {
    "nothing": b"",
    "half a head": b"GET /login HTTP/1.1\r\nHo",
    "half a body": request_bytes("POST", "/login", FORM | {"Content-Length": 9}),
    "a request and a half": request_bytes("GET", "/favicon.ico") + b"GET /",
    "nonsense": b"\x16\x03\x01 \r\n\r\n",
    "a refused socket": request_bytes("GET", "/export", HANDSHAKE),
}


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    with altered_server(tmp_path_factory.mktemp("store"), FEW_FILES) as server:
        yield server
        assert "Traceback" not in server.output() and len(server.output()) < 10_000


def hold(server, stack, openings):
    held = [stack.enter_context(connect(server)) for _ in openings]
    for raw, opening in zip(held, openings, strict=True):
        try:
            raw.sendall(opening)
        except ConnectionError:  # it has made room already
            continue
    return held


def test_silent_connections_are_closed(cramped):
    with ExitStack() as stack:
        held = hold(cramped, stack, list(OPENINGS.values()))
        assert [name for name, raw in zip(OPENINGS, held, strict=True) if not is_closed(raw)] == []


@pytest.mark.parametrize(
    "opening",
    [*OPENINGS.values(), request_bytes("GET", ROOM_SOCKET, HANDSHAKE)],
    ids=[*OPENINGS, "room"],
)
def test_more_of_them_than_there_are_files_shut_nobody_out(cramped, opening):
    session = cramped.create_session("mind_reading", 2, QUICK)
    with Socket(cramped, arrive(session)[1]) as player, ExitStack() as stack:
        player.until("guess")
        held = hold(cramped, stack, [opening] * 260)
        assert is_closed(held[0])
        assert arrive(session)[1]
        assert player.ask(type="guess", round=1, color="red")["refused"] is None


def test_a_flood_of_one_line_is_counted_and_hides_no_other(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("coordlab.server.rate_limiter.time.monotonic", lambda: now[0])
    rationing = Rationing()

    def shown(line):
        record = logging.LogRecord("", logging.ERROR, "a.py", line, "Oh %s", ("no",), None)
        return record.getMessage() if rationing.filter(record) else None

    assert sum(bool(shown(1)) for _ in range(1020)) == 20
    assert shown(2) == "Oh no"
    now[0] += 31
    assert shown(1) == "Oh no (after 1,000 more like it, not shown)"
