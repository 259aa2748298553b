"""Real servers, and small clients for them."""

import asyncio
import json
import re
import shutil
import socket
import time
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.legacy.client import connect

from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import LocalServer
from coordlab.server.log import open_log
from coordlab.server.store import Store
from coordlab.testing import Story


def local_server(folder, database_url="", **variables):
    return LocalServer(Store(folder, database_url), {"COORDLAB_STUDIES": str(folder), **variables})


@pytest.fixture(scope="module")
def server(tmp_path_factory, new_database):
    """One server on each kind of database."""
    with local_server(tmp_path_factory.mktemp("store"), new_database()) as running:
        yield running
        assert "Traceback" not in running.output()


@pytest.fixture(scope="module")
def sqlite_server(tmp_path_factory):
    with local_server(tmp_path_factory.mktemp("store")) as running:
        yield running
        assert "Traceback" not in running.output()


log_in = LocalServer.log_in


def csrf_token(server, admin):
    return re.search(r'name="csrftoken" value="(\d+)"', admin.get(f"{server.url}/login").text)[1]


def program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or pytest.skip(f"no {name}")


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def history_of(server, session):
    with open_log(server.store) as log:
        return Story(log.read(session["code"]))


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Socket:
    """A websocket with blocking calls."""

    def __init__(self, server, path, cookies=None, headers=None):
        self.loop = asyncio.new_event_loop()
        self.frames = []
        headers = headers or {"Cookie": "; ".join(f"{k}={v}" for k, v in (cookies or {}).items())}
        url = server.url.replace("http", "ws") + path

        async def opening():
            return await connect(url, extra_headers=headers, close_timeout=1, max_size=None)

        self.socket = self.wait(opening())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with suppress(ConnectionClosed):  # its server may have been killed
            self.wait(self.socket.close())
        self.loop.close()

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 30))

    def send_text(self, text):
        self.wait(self.socket.send(text))

    def receive_text(self):
        self.frames.append(self.wait(self.socket.recv()))
        return self.frames[-1]

    def receive(self):
        return json.loads(self.receive_text())

    def ask(self, **command):
        number = len(self.frames) + 1
        self.send_text(json.dumps({**command, "id": number}))
        while (message := self.receive()).get("reply") != number:
            pass
        return message

    def until(self, phase):
        view = self.ask(type="look")["view"]
        while view["phase"] != phase:
            view = self.receive()["view"]
        return view


def download_table(server, admin, app, table):
    """Ask as the Data page does. Returns the reply unparsed, as a large one is slow to parse."""
    request = {"app_name": app, "is_custom": True, "function_name": f"custom_export_{table}"}
    with Socket(server, "/export", admin.cookies) as page:
        page.send_text(json.dumps(request))
        return page.receive_text()


def arrive(session):
    """Go as far as the game page. Returns the visitor, and the path of their socket."""
    visitor = Visitor()
    return visitor, visitor.reach_game(session["session_wide_url"])


def order(server, session, action, person=""):
    """Press one of the monitor's buttons."""
    admin, code = log_in(server), session["code"]
    form = {"csrftoken": csrf_token(server, admin)}
    return admin.post(
        f"{server.url}/monitor/{code}/act", form | {"action": action, "person": person}
    ).json()
