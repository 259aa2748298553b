"""oTree with our changes fitted: locked, validated, and still runnable by its own commands."""

import csv
import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed

import coordlab
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import http_client
from coordlab.server.store import Store
from tests.conftest import ROOT
from tests.server.test_play import QUICK, finish_game
from tests.support.otree_server import PATH, OtreeServer
from tests.support.raw import altered_server
from tests.support.servers import Socket, arrive, csrf_token, history_of, log_in


def check_locked(server):
    session = server.create_session("mind_reading", 1, QUICK)
    code = session["code"]
    pages = ["demo", "sessions", "ExportWide", f"SessionData/{code}", f"session_data/{code}"]
    for stranger in (http_client(), log_in(server, password="")):
        for page in [*pages, f"SessionPayments/{code}"]:
            assert stranger.get(f"{server.url}/{page}").url.endswith("/login")
        for call in ("sessions", "export_wide", "export_app_custom?app=intake"):
            assert stranger.get(f"{server.url}/api/{call}").status_code == 403
    with Socket(server, "/export") as socket, pytest.raises(ConnectionClosed):
        socket.receive()
    assert all(log_in(server).get(f"{server.url}/{page}").url.endswith(page) for page in pages)
    assert "debug" not in Visitor().open(session["session_wide_url"]).html.lower()


def test_our_server_is_locked(server):
    check_locked(server)


@pytest.mark.parametrize("command", ["prodserver", "devserver"])
def test_stock_servers_are_locked_and_keep_their_data(command, tmp_path, new_database):
    store = Store(tmp_path, new_database() if command == "prodserver" else "")
    with OtreeServer(command, ROOT, store) as server:
        check_locked(server)
        visitor, path = arrive(server.create_session("mind_reading", 1, QUICK))
        finish_game(server, path)
        server.kill()
        server.start()
        assert visitor.finish() == "$1.30"
        assert "Traceback" not in server.output()
        assert "/join/" not in server.output()  # a line for each request would name its sender


def test_otree_test_plays_every_study_and_touches_no_real_data(tmp_path):
    environment = os.environ | PATH | {"COORDLAB_STORE": str(tmp_path / "data")}
    done = subprocess.run(["otree", "test"], cwd=ROOT, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    assert b"Bots completed session" in done.stderr + done.stdout
    assert not (tmp_path / "data").exists()


def test_serve_prints_what_a_researcher_needs_and_keeps_its_secrets(sqlite_server):
    sqlite_server.kill()
    sqlite_server.start()
    secrets = sqlite_server.store.kept_secrets()
    assert sqlite_server.output().count(secrets["OTREE_ADMIN_PASSWORD"]) >= 2
    assert sqlite_server.store.secrets_file.stat().st_mode & 0o077 == 0

    link = next(word for word in sqlite_server.output().split() if "/mind_reading_demo/" in word)
    page = Visitor().open(link)
    assert (page.name, "Demo" in page.html) == ("Consent", True)
    assert http_client().get(link.replace("_demo", "")).status_code == 403


def test_serve_says_when_its_port_is_taken(sqlite_server, cli, tmp_path):
    status, _, error = cli("serve", "--port", sqlite_server.port, "--data", tmp_path)
    assert (status, "cannot listen" in error) == (2, True)


@pytest.mark.parametrize(
    ("places", "changes", "message"),
    [(2, {"rewrd": 1}, "rewrd"), (2, {"reward": "lots"}, "reward"), (0, {}, "participants")],
)
def test_bad_settings_over_rest_leave_no_session(server, places, changes, message):
    before = server.rest("GET", "/api/sessions").json()
    with pytest.raises(coordlab.InputError, match=message):
        server.create_session("mind_reading", places, changes)
    assert server.rest("GET", "/api/sessions").json() == before


def test_the_form_goes_through_the_same_check(server):
    def create(**fields):
        form = {f"mind_reading.{name}": value for name, value in fields.items()}
        form |= {"session_config": "mind_reading", "num_participants": "2"}
        with Socket(server, "/create_session", log_in(server).cookies) as socket:
            socket.send_text(json.dumps(form))
            while "progress" in (answer := socket.receive()):
                pass
        return answer

    before = server.rest("GET", "/api/sessions").json()
    refusal = create(reward="-1")
    assert ("setting reward" in refusal["error"], refusal["traceback"].strip()) == (True, "")
    assert server.rest("GET", "/api/sessions").json() == before

    code = create(reward="0.07", participation_fee="2.5", disclosed="on")["session_url"][-8:]
    admin = log_in(server)
    assert "Earned: $0.00" in admin.get(f"{server.url}/SessionPayments/{code}").text
    admin.get(f"{server.url}/monitor/{code}/state")  # which begins its log
    settings = history_of(server, {"code": code}).session.settings
    assert (str(settings.reward), settings.participation_fee, settings.disclosed) == (
        "0.07",
        2.5,
        True,
    )


def test_custom_exports_are_the_commands_tables(server, cli, tmp_path, monkeypatch):
    session = server.create_session("mind_reading", 1, QUICK)
    visitor = Visitor()
    finish_game(
        server, visitor.reach_game(session["session_wide_url"] + "?participant_label=id-77")
    )
    visitor.reload()
    visitor.submit(strategy="=1+1", comments='a,"b\r\nZoë')
    monkeypatch.setenv("DATABASE_URL", server.store.database_url)
    assert cli("export", "--data", server.store.folder, "--out", tmp_path)[0] == 0
    for name, app, function in [
        ("participants", "intake", "participants"),
        ("sessions", "intake", "sessions"),
        ("mind_reading_guesses", "mind_reading", "guesses"),
    ]:
        query = f"app={app}&function_name=custom_export_{function}"
        downloaded = server.rest("GET", f"/api/export_app_custom?{query}").content.decode()
        written = (tmp_path / f"{name}.csv").read_text("utf-8-sig")
        assert list(csv.reader(downloaded.splitlines())) == list(csv.reader(written.splitlines()))
        assert session["code"] in written
        assert "id-77" not in written
    assert "=1+1" in set(coordlab.export(server.store.folder)["participants"].strategy.dropna())


def test_the_data_page_lists_only_real_exports(sqlite_server):
    sqlite_server.create_session("mind_reading", 1, {})
    page = log_in(sqlite_server).get(f"{sqlite_server.url}/ExportIndex").text
    listed = set(re.findall(r'data-export-name="custom_export_(\w+)"', page))
    assert listed == {"participants", "sessions", "codebook", "guesses"}


def test_latecomers_and_damaged_links_get_an_explanation(sqlite_server):
    link = sqlite_server.create_session("mind_reading", 1, {})["session_wide_url"]
    for label in ("<img src=x>", "=1+1", "{{%PROLIFIC_PID%}}"):
        assert (
            "link is damaged" in http_client().get(link, params={"participant_label": label}).text
        )
    assert Visitor().reach_game(link)
    assert "Every place in this session is taken" in http_client().get(link).text


def test_one_id_has_one_seat_and_takes_part_once(server):
    first, second, third = (server.create_session("mind_reading", 1, QUICK) for _ in range(3))
    link = "{session_wide_url}?participant_label={0}".format
    early, visitor = Visitor(), Visitor()
    early.open(link("P-1", **third))
    early.submit(consent="yes")  # stopping at the instructions does not bind them to that session
    path = visitor.reach_game(link("P-1", **first))
    assert Visitor().open(link("p-1 ", **first)).url == visitor.page.url
    assert Visitor().open(link("P-1", **second)).url == visitor.page.url  # until they are done
    finish_game(server, path)
    visitor.finish()
    assert "already taken part" in http_client().get(link("P-1", **second)).text
    assert "already taken part" in http_client().post(early.page.url, {"task": "1"}).text
    assert Visitor().open(link("P-2", **second)).name == "Consent"  # no place was used up

    lab = server.create_session("mind_reading", 1, {"labels_are_seats": True})
    seat = server.signer.own_link(lab["study"], "seat", "P-1")
    assert Visitor().open(server.url + seat).name == "Consent"


def test_the_admin_cannot_consent_for_someone(sqlite_server):
    session, visitor = sqlite_server.create_session("mind_reading", 1, {}), Visitor()
    visitor.open(session["session_wide_url"])
    admin = log_in(sqlite_server)
    form = {"csrftoken": csrf_token(sqlite_server, admin), "advancemode": "all"}
    assert (
        admin.post(f"{sqlite_server.url}/AdvanceSession/{session['code']}", form).status_code == 404
    )
    assert visitor.reload().name == "Consent"


RECORD_QUERIES = """
import json, os, sqlalchemy

@sqlalchemy.event.listens_for(sqlalchemy.engine.Engine, "before_cursor_execute")
def record(connection, cursor, statement, parameters, *_):
    with open(os.environ["COORDLAB_STORE"] + "/queries", "a") as file:
        print(json.dumps([statement, parameters], default=str), file=file)
"""


def test_an_arrival_does_not_read_through_other_sessions(tmp_path):
    with altered_server(tmp_path, RECORD_QUERIES) as server:
        link = server.create_session("mind_reading", 2, QUICK)["session_wide_url"]
        (tmp_path / "queries").write_text("")
        Visitor().reach_game(f"{link}?participant_label=a1")
    asked = map(json.loads, (tmp_path / "queries").read_text().splitlines())
    with closing(sqlite3.connect(tmp_path / "otree.sqlite3")) as database:
        steps = {
            step
            for statement, values in asked
            if re.match(r"SELECT.*FROM \w+_(player|participant)\b", statement, re.DOTALL)
            for *_, step in database.execute(f"EXPLAIN QUERY PLAN {statement}", values)
            if re.search("_(player|participant) ", f"{step} ")
        }
    narrow = r"SEARCH .*\((rowid|code|participant_id|session_id|<expr>)=\?"
    assert len(steps) >= 4 and [step for step in steps if not re.match(narrow, step)] == []
