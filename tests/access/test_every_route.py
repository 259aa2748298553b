"""Each route that the running application has, under each verb and each credential."""

import json
import os
import re
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed

from coordlab.server.gateway.routes import ROUTES, SOCKET
from tests.conftest import ROOT
from tests.support.raw import ask, cookie_of
from tests.support.servers import Socket, arrive

DESCRIBE = """
import json, otree.main
otree.main.setup()
from otree.asgi import app
print(json.dumps([r.path + "/{file}" * (r.name == "static") for r in app.routes]))
"""
OURS_ALONE = "/play/{session}/{ticket}"  # the gateway answers it itself
VERBS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "get", SOCKET)
METHOD_NAMES = ("PROCESS_EXPORT", "DISPATCH", "INNER_DISPATCH", "OUTER_GET")

# Written apart from the gateway's list, so that a slip there cannot open a route unnoticed.
PUBLIC = r"/|/favicon.ico|/static/.*|/log(in|out)|/room/.*|/wait_for_session_in_room"
BY_LINK = r"/(p|play|picture|InitializeParticipant|study|try|join)/.*"
GATEWAYS_WORDS = ("link is not valid", "does not take that kind", "otree-rest-key is missing")


@pytest.fixture(scope="module")
def patterns():
    environment = os.environ | {"OTREE_IN_MEMORY": "1", "COORDLAB_STUDIES": str(ROOT / "tests")}
    command = [sys.executable, "-c", DESCRIBE]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True)
    return sorted({OURS_ALONE, *json.loads(done.stdout)})


def listed(pattern):
    return [route for route in ROUTES if route.pattern.fullmatch(re.sub(r"{.*?}", "1", pattern))]


def test_the_list_has_each_route_once_and_no_other(patterns):
    assert [pattern for pattern in patterns if len(listed(pattern)) != 1] == []
    assert {listed(pattern)[0] for pattern in patterns} == set(ROUTES)


def addresses(server, pattern, session, person):
    """As someone who has read an export would fill it in, and as the participant would."""
    known = {"file": "global/icon.svg", "room_name": "study", "name": "monitor.js", "number": "1"}
    known |= {"config_name": "name_game", "study": "name_game_demo", "page_index": "1"}
    code = person[:8] if re.fullmatch(BY_LINK, pattern) else session["code"]

    def filled(secret):
        values = known | {"session": session["code"]}
        return re.sub(r"{(\w+).*?}", lambda part: values.get(part[1], secret), pattern)

    own = {
        "/study/{signature}": server.signer.study_path("mind_reading") + "?id=7",
        "/try/{study}/{signature}": server.signer.demo_path("name_game_demo"),
        "/join/{anonymous_code}": session["session_wide_url"].removeprefix(server.url),
    }
    query = "?room_name=study&tab_unique_id=a" if pattern == "/wait_for_session_in_room" else ""
    query += "?app=intake&function_name=custom_export_sessions" * ("export_app" in pattern)
    guessed = filled(code) + query
    return guessed, own.get(pattern, filled(person)) if re.fullmatch(BY_LINK, pattern) else guessed


def gets_through(server, verb, path, headers):
    if verb == SOCKET:
        with Socket(server, path, headers=headers) as socket:
            try:
                for _ in range(2):  # a refusal is sent at once, so it comes before the second pong
                    socket.wait(socket.wait(socket.socket.ping()))
            except ConnectionClosed:
                return False
            return True
    reply = ask(server, verb, path, headers)
    assert reply.status < 500, (verb, path)
    if verb == "HEAD":
        return reply.status not in (302, 403, 404, 405)
    to_login = reply.headers.get("location", "").endswith("/login") and path != "/logout"
    return not (to_login or any(words in reply.text for words in GATEWAYS_WORDS))


def test_only_the_listed_verbs_with_the_right_credential_get_through(sqlite_server, patterns):
    server = sqlite_server
    session = server.create_session("mind_reading", 3, {})
    person = arrive(session)[1].rpartition("/")[2]
    ended = server.log_in()
    copied = cookie_of(ended)
    ended.get(f"{server.url}/logout")
    admin, wrong, tried = cookie_of(server.log_in()), [], 0

    for pattern in sorted(patterns, key=lambda pattern: pattern == "/logout"):
        guessed, own = addresses(server, pattern, session, person)
        public, by_link = re.fullmatch(PUBLIC, pattern), re.fullmatch(BY_LINK, pattern)
        rest, verbs = pattern.startswith("/api/"), listed(pattern)[0].verbs.split()
        for who, path, headers, entitled in (
            ("nobody", guessed, {}, public),
            ("a participant", own, {}, public or by_link),
            ("an ended login", guessed, copied, public),
            ("the admin", guessed, admin, not (by_link or rest or pattern == "/SaveDB")),
            ("the REST key", guessed, server.rest_key(), public or rest),
        ):
            for verb in (*VERBS, *METHOD_NAMES):
                tried += 1
                if gets_through(server, verb, path, headers) != bool(entitled and verb in verbs):
                    wrong.append((who, verb, path))
    assert (wrong, tried > 5000) == ([], True)
