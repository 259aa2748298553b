"""Data stored by an earlier release opens whole. The files in tests/golden are never rewritten."""

import csv
import gzip
import sqlite3
from contextlib import closing

import pytest

from coordlab.engine.records import FORMAT
from coordlab.exporting import export_files
from coordlab.rehearsal.pages import Visitor
from coordlab.server.log import open_log
from coordlab.server.store import Store
from tests.conftest import ROOT
from tests.support.servers import Socket, local_server


@pytest.fixture(params=range(1, FORMAT + 1))
def golden(request):
    return ROOT / "tests" / "golden" / f"format{request.param}"


@pytest.fixture
def stored(golden, tmp_path):
    for name in ("events", "otree"):
        with closing(sqlite3.connect(tmp_path / f"{name}.sqlite3")) as database:
            database.executescript(
                gzip.decompress((golden / f"{name}.sql.gz").read_bytes()).decode()
            )
    return Store(tmp_path)


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_it_exports_the_same_values_from_either_database(golden, stored, new_database, tmp_path):
    store = Store(tmp_path, new_database())
    if store.database_url:
        with open_log(stored) as old, open_log(store) as new:
            new.claim()
            new.append([record for code in old.sessions() for record in old.read(code)])
    export_files(store, tmp_path / "out", None, overwrite=False)
    tables = list(golden.glob("*.csv"))
    assert len(tables) == 9
    for path in tables:
        then, now = rows(path), rows(tmp_path / "out" / path.name)
        assert [{column: row[column] for column in then[0]} for row in now] == then, path.name


def test_a_server_takes_up_its_unfinished_game_and_its_admin_pages(golden, stored, tmp_path):
    [person] = (
        row
        for row in rows(golden / "participants.csv")
        if (row["game"], row["stage"]) == ("mind_reading", "playing")
    )
    with local_server(tmp_path) as server:
        visitor = Visitor()
        places = server.rest("POST", f"/api/get_session/{person['session']}").json()["participants"]
        [link] = (place["start_url"] for place in places if place["code"] == person["participant"])
        assert visitor.open(link).name == "Play"
        with Socket(server, *visitor.page.find(r'data-socket="([^"]+)"')) as socket:
            assert socket.until("result")["total"] == "$0.05"
            socket.ask(type="next", round=1)
            socket.ask(type="guess", round=2, color="red")
        assert visitor.finish() == "$1.30"
        for page in ("monitor/{}/state", "SessionPayments/{}", "ExportWide"):
            server.log_in().get(f"{server.url}/{page.format(person['session'])}").raise_for_status()


def test_a_newer_format_is_refused_and_not_misread(stored, tmp_path):
    with closing(sqlite3.connect(stored.log_file)) as database, database:
        database.execute("UPDATE events SET format = 99 WHERE seq = 3")
    written = export_files(stored, tmp_path / "out", None, overwrite=False)
    assert not written.rows and written.left_out
    assert all("newer coordlab" in why for why in written.left_out)
