"""A session carries all that it needs, and one broken thing breaks only itself."""

import io
import json
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

import coordlab
from coordlab.rehearsal.server import http_client
from tests.server.test_play import QUICK, finish_game
from tests.support.servers import Socket, arrive, local_server, log_in, order

RULE = "def threshold(capacity):\n    return 1\n"
WITH_A_BOT = {"players": 2, "bots": 1, "start_seconds": 0, "bot_seconds": 0.05}
WITH_A_BOT |= {"feedback_seconds": 0, "bots_keep_pace": False}


def picture(color, kind="PNG"):
    Image.new("RGB", (40, 40), color).save(file := io.BytesIO(), kind)
    return file.getvalue()


def play_a_round(socket):
    number = socket.until("naming")["round"]
    view = socket.ask(type="name", round=number, name="Ann")["view"]
    while len(view["history"]) < number:
        view = socket.receive()["view"]
    return view["history"][-1]


def test_a_session_goes_on_in_a_folder_without_its_rule_or_its_picture(tmp_path):
    (home := tmp_path / "home" / "rules").mkdir(parents=True)
    (home / "mine.py").write_text(RULE)
    (home.parent / "face.png").write_bytes(picture("red"))
    with local_server(home.parent) as server:
        changes = WITH_A_BOT | {"bot_model": "mine", "face": "face.png"}
        session = server.create_session("name_game", 1, changes)
        (home / "mine.py").unlink()
        (home.parent / "face.png").write_bytes(picture("blue"))
        visitor, path = arrive(session)
        with Socket(server, path) as socket:
            play_a_round(socket)
            coordlab.backup(tmp_path / "backup.zip", home.parent)
    coordlab.restore(tmp_path / "backup.zip", tmp_path / "spare")
    with local_server(tmp_path / "spare") as spare:
        with Socket(spare, path) as socket:
            assert play_a_round(socket)[2]
        [face] = visitor.page.find(r'"(/picture/[^"]+)"')
        assert http_client().get(spare.url + face).content == picture("red")
        order(spare, session, "end")
    tables = coordlab.export(tmp_path / "spare")
    assert json.loads(tables["sessions"]["rules"][0]) == {"mine": RULE}
    assert list(tables["participants"].outcome) == ["interrupted"]


@pytest.mark.parametrize("content", [picture("red", "TIFF"), picture("red", "JPEG")[:-40], b""])
def test_a_picture_that_browsers_cannot_show_is_refused(sqlite_server, content):
    (sqlite_server.store.folder / "face.jpg").write_bytes(content)
    with pytest.raises(coordlab.InputError, match="not a whole JPEG"):
        sqlite_server.create_session("name_game", 24, {"face": "face.jpg"})


def test_a_broken_study_or_session_is_named_and_the_others_go_on(tmp_path, cli):
    studies = tmp_path / "studies.toml"
    studies.write_text('[mine]\npreset = "mind_reading"\npreregistration = ""\n')
    with local_server(tmp_path) as server:
        sound, damaged = (server.create_session("mine", 1, QUICK) for _ in range(2))
        (visitor, path), (unlucky, _) = arrive(sound), arrive(damaged)
        server.kill()
        studies.write_text(studies.read_text() + '[unused]\npreset = "name_game"\nplayrs = 4\n')
        with closing(sqlite3.connect(server.store.log_file)) as database, database:
            spoil = "UPDATE events SET data = '[' WHERE session = ? AND seq = 2"
            database.execute(spoil, [damaged["code"]])
        server.start()
        finish_game(server, path)
        assert visitor.finish() == "$1.30"
        assert http_client().get(unlucky.page.url).status_code == 503
        page = log_in(server).get(f"{server.url}/sessions").text
        assert "[unused]: unknown setting" in page
        assert f"Session {damaged['code']} cannot be read" in page
        with pytest.raises(coordlab.InputError, match="did you mean players"):
            server.create_session("unused", 4, {})
    status, _, error = cli("export", "--data", tmp_path, "--out", tmp_path / "out")
    assert (status, damaged["code"] in error) == (2, True)
    assert sound["code"] in (tmp_path / "out" / "participants.csv").read_text()
