"""Logins end, and guesses are slow."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from coordlab.rehearsal.server import http_client
from coordlab.server.gateway import guessing
from coordlab.server.gateway.logins import Login
from tests.support.raw import FORM, ask, cookie_of
from tests.support.servers import Socket, eventually, local_server


def is_in(server, cookie):
    return ask(server, "GET", "/ExportWide", cookie).status == 200


def test_log_out_ends_that_login_everywhere_and_no_other(server):
    admin, colleague = server.log_in(), cookie_of(server.log_in())
    copied, cookies = cookie_of(admin), dict(admin.cookies)
    before = server.rest("GET", "/api/sessions").json()
    with (
        Socket(server, "/export", cookies) as idle,
        Socket(server, "/create_session", cookies) as ordering,
    ):
        for _ in range(2):
            left = admin.get(f"{server.url}/logout")
            assert (left.status_code, left.url) == (200, f"{server.url}/login")
        with pytest.raises(ConnectionClosed):
            ordering.send_text(
                json.dumps({"session_config": "mind_reading", "num_participants": "1"})
            )
            ordering.receive()
        with pytest.raises(ConnectionClosed):
            idle.receive()
    assert server.rest("GET", "/api/sessions").json() == before
    server.kill()
    server.start()
    assert (is_in(server, copied), is_in(server, colleague)) == (False, True)


def test_logging_in_again_neither_revives_a_login_nor_leaves_one_behind(sqlite_server):
    admin = sqlite_server.log_in()
    first = cookie_of(admin)
    sqlite_server.log_in(client=admin).get(f"{sqlite_server.url}/logout")
    sqlite_server.log_in(client=admin)
    assert (is_in(sqlite_server, first), is_in(sqlite_server, cookie_of(admin))) == (False, True)


def test_a_login_runs_out(sqlite_server, monkeypatch):
    login, now = Login.begin(), time.time()
    for days, lasts in ((6.9, True), (7.1, False)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86_400)
        assert login.lasts(sqlite_server.store) == lasts


def test_another_site_on_the_domain_cannot_use_the_admins_cookie(sqlite_server):
    cookie, elsewhere = cookie_of(sqlite_server.log_in()), {"Origin": "http://127.0.0.1:1"}
    with (
        Socket(sqlite_server, "/export", headers=cookie | elsewhere) as socket,
        pytest.raises(ConnectionClosed),
    ):
        socket.send_text("{}")
        socket.receive()
    for header in (elsewhere, {"Sec-Fetch-Site": "same-site"}):
        reply = ask(sqlite_server, "POST", "/recruiting/forget", cookie | header)
        assert "another site" in reply.text


@pytest.mark.parametrize(
    ("password", "source"), [("5eed" * 6, "127.0.0.1"), ("a person's choice", "127.0.0.2")]
)
def test_a_flood_of_passwords_is_mostly_left_unchecked_and_the_admin_gets_in(
    tmp_path, password, source
):
    with (
        local_server(tmp_path, OTREE_ADMIN_PASSWORD=password) as server,
        ThreadPoolExecutor(200) as threads,
    ):
        known = server.log_in(password)
        known.get(f"{server.url}/logout")

        def guess(number):
            form = f"username=admin&password=hunter{number}".encode()
            return ask(server, "POST", "/login", FORM, form, source=source).status

        statuses = threads.map(guess, range(200))
        eventually(lambda: f"Wrong password from '{source}'" in server.output())
        for client in (known, http_client()):
            assert is_in(server, cookie_of(server.log_in(password, client)))
        assert list(statuses).count(429) > 100
    assert "hunter" not in server.output()


def test_a_wrong_rest_key_is_logged(sqlite_server):
    assert ask(sqlite_server, "GET", "/api/apps", {"otree-rest-key": "\xe9"}).status == 403
    assert "Wrong REST key" in sqlite_server.output()


@pytest.mark.parametrize(
    ("secret", "expected"),
    [
        ("a person's choice", [("a", False), ("b", True), *[("a", False)] * 4, ("a", True)]),
        ("5eed" * 6, [("a", True), ("b", True), *[("a", False)] * 5]),
    ],
)
def test_tries_take_turns_with_one_place_for_each_address(monkeypatch, secret, expected):
    monkeypatch.setattr(guessing, "PENALTY_SECONDS", 0.001)
    turnstile, order = guessing.Turnstile("password"), []

    async def attempt(address, right):
        order.append((address, await turnstile.check(address, secret if right else "x", secret)))

    async def all_at_once():
        await asyncio.gather(
            *(attempt(*one) for one in [*[("a", False)] * 5, ("a", True), ("b", True)])
        )

    asyncio.run(all_at_once())
    assert order == expected
