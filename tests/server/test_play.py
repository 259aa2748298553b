"""A participant's pages and socket, on a real server."""

import re
import time

import pytest
from websockets.exceptions import ConnectionClosed

from coordlab.engine.events import Ended, Surveyed
from coordlab.rehearsal.pages import Visitor
from mind_reading.messages import Guessed
from tests.conftest import ROOT
from tests.support.raw import FORM, connect, request_bytes
from tests.support.servers import Socket, arrive, eventually, history_of, log_in

QUICK = {
    "conditions": {"a": "RB"},
    "matching_seconds": 0,
    "sender_seconds": 0,
    "attention_after": 0,
}


def finish_game(server, path):
    with Socket(server, path) as socket:
        for number in (1, 2, 3):
            socket.ask(type="guess", round=number, color="red")
            socket.ask(type="next", round=number)
    return socket.frames


def test_no_page_can_be_skipped_or_revisited(server):
    visitor = Visitor()
    consent = visitor.open(server.create_session("mind_reading", 1, QUICK)["session_wide_url"]).url
    last = consent.replace("welcome/Consent/1", "closing/Finish/6")
    assert visitor.open(last).name == visitor.submit().name == "Consent"
    assert visitor.submit(timeout_happened="1").name == "Consent"
    assert visitor.submit(consent="yes").name == visitor.submit().name == "Instructions"
    assert visitor.open(consent, {"consent": "no"}).name == "Instructions"
    assert (
        visitor.submit(task="1", scrambler="2", bonus="0").name == visitor.submit().name == "Play"
    )
    assert visitor.open(last).name == "Play"


def test_a_kill_loses_no_move_and_costs_no_time(server):
    session = server.create_session("mind_reading", 1, QUICK | {"idle_seconds": 3})
    _, path = arrive(session)
    with Socket(server, path) as socket:
        before = socket.ask(type="guess", round=1, color="red")["view"]
        server.kill()
    time.sleep(3.5)
    server.start()
    with Socket(server, path) as socket:
        again = socket.ask(type="guess", round=1, color="red")
    assert again["refused"] == ""
    assert again["view"] | {"seconds_left": 3} == before | {"clock_stopped": True, "paused": False}
    assert len(list(history_of(server, session).of(Guessed))) == 1


def test_a_slow_stop_costs_no_time(sqlite_server):
    """The server closes its sockets at once, and then waits for a request that is unfinished."""
    session = sqlite_server.create_session("mind_reading", 1, QUICK | {"idle_seconds": 2})
    _, path = arrive(session)
    with Socket(sqlite_server, path) as socket, connect(sqlite_server) as unfinished:
        unfinished.sendall(request_bytes("POST", "/login", FORM | {"Content-Length": 9}))
        socket.until("guess")
        sqlite_server.process.terminate()
        time.sleep(3)
    sqlite_server.process.wait()
    sqlite_server.start()
    with Socket(sqlite_server, path) as socket:
        assert socket.ask(type="guess", round=1, color="red")["refused"] is None


def test_a_restart_ends_a_game_that_nobody_returns_to_and_the_debrief_still_comes(server):
    session = server.create_session("mind_reading", 1, QUICK | {"idle_seconds": 1})
    visitor, path = arrive(session)
    with Socket(server, path) as socket:
        socket.ask(type="guess", round=1, color="red")
        server.kill()
    server.start()
    eventually(lambda: list(history_of(server, session).of(Ended)))
    assert "There was no other person" in visitor.reload().html
    assert visitor.finish() == "$1.05"
    assert "FINISHED" in visitor.page.html  # for all we know, the outage kept them away


def test_the_screen_the_payments_tab_and_the_export_agree(server):
    changes = QUICK | {
        "currency": "CHF",
        "reward": 0.1,
        "participation_fee": 0.7,
        "final_bonus": 0.2,
    }
    session = server.create_session("mind_reading", 2, changes)
    visitor, path = arrive(session)
    finish_game(server, path)
    assert visitor.finish() == "1.00 CHF"
    assert (
        "Earned: 1.00 CHF"
        in log_in(server).get(f"{server.url}/SessionPayments/{session['code']}").text
    )
    query = f"app=intake&function_name=custom_export_participants&session_code={session['code']}"
    assert ",1.00,CHF," in server.rest("GET", f"/api/export_app_custom?{query}").text


def test_survey_text_stays_text_and_is_kept_when_too_long(server):
    session = server.create_session("mind_reading", 1, QUICK | {"consent_text": "<i>{{ x }}"})
    assert (
        "&lt;i&gt;{{ x }}"
        in Visitor().open(session["session_wide_url"] + "?participant_label=a").html
    )
    visitor = Visitor()
    finish_game(server, visitor.reach_game(session["session_wide_url"] + "?participant_label=a"))
    visitor.reload()
    refused = visitor.submit(strategy="</textarea><b>", comments="x" * 2001)
    assert "&lt;/textarea&gt;&lt;b&gt;" in refused.html
    assert "2,000 characters" in refused.html
    visitor.submit(strategy="李娜\x00 =1+1")
    [(_, surveyed)] = history_of(server, session).of(Surveyed)
    assert surveyed.answers["strategy"] == "李娜 =1+1"


def test_nothing_that_reaches_the_browser_gives_the_script_away(sqlite_server):
    session = sqlite_server.create_session("mind_reading", 1, QUICK)
    visitor, seen = Visitor(), []
    visitor.client.hooks["response"].append(lambda got, **_: seen.append(got.url + got.text))
    seen += finish_game(sqlite_server, visitor.reach_game(session["session_wide_url"]))
    served = [*ROOT.glob("_static/*/*.*"), *ROOT.glob("*/static/*.*")]
    assert {"play.js", "signals.js", "names.js", "codes.js"} <= {path.name for path in served}
    seen += [path.name + path.read_text("utf-8") for path in served]
    text = re.sub(r"</?(no)?script|JavaScript", "", " ".join(seen))
    giveaways = r"\bRB\b|\b(bots?|script(ed)?|confederates?|automat(on|a)|target|sequences?|fake)\b"
    assert not re.findall(giveaways, re.sub(r"event\.target", "", text), re.IGNORECASE)


@pytest.mark.parametrize(
    ("messages", "code"),
    [
        (["{"], 1007),
        (['{"type": "guess", "round": 1, "color": "green"}'], 1007),
        (["[" * 4000], 1007),
        ([" " * 5000], 1009),
        (['{"type": "look"}'] * 1000, 1008),
    ],
)
def test_a_bad_socket_is_closed_and_the_game_goes_on(sqlite_server, messages, code):
    _, path = arrive(sqlite_server.create_session("mind_reading", 1, QUICK))
    with Socket(sqlite_server, path) as socket, pytest.raises(ConnectionClosed) as closed:
        for text in messages:
            socket.send_text(text)
        while True:
            socket.receive()
    assert closed.value.code == code
    with Socket(sqlite_server, path) as socket:
        assert socket.ask(type="guess", round=1, color="red")["refused"] is None


def test_no_socket_is_compressed_though_browsers_offer_it(sqlite_server):
    _, path = arrive(sqlite_server.create_session("mind_reading", 1, QUICK))
    for opened in (path, "/export"):
        with Socket(sqlite_server, opened, log_in(sqlite_server).cookies) as tab:
            assert "permessage-deflate" in tab.socket.request_headers["Sec-WebSocket-Extensions"]
            assert tab.socket.extensions == []


def test_a_socket_needs_a_participants_ticket(sqlite_server):
    _, path = arrive(sqlite_server.create_session("mind_reading", 1, QUICK))
    for wrong in (path[:-1], "/play/nosuch/" + path.rpartition("/")[2]):
        with Socket(sqlite_server, wrong) as socket, pytest.raises(ConnectionClosed, match="4004"):
            socket.receive()
