import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

import coordlab
from coordlab.server.log import open_log
from coordlab.server.store import Store
from coordlab.testing import Table
from tests.support.servers import Socket, arrive, local_server, log_in


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "data")
    store.kept_secrets()
    with open_log(store) as log:
        log.claim()
        log.append(Table("mind_reading").records)
    return store


def test_a_backup_made_during_play_resumes_elsewhere(server, new_database, tmp_path, monkeypatch):
    session = server.create_session("mind_reading", 1, {"matching_seconds": 0, "sender_seconds": 0})
    visitor, path = arrive(session)
    file = tmp_path / "backup.zip"
    monkeypatch.setenv("DATABASE_URL", server.store.database_url)
    with Socket(server, path) as player:
        player.ask(type="guess", round=1, color="red")
        coordlab.backup(file, server.store.folder)
        player.ask(type="next", round=1)
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(coordlab.InputError, match="already holds data"):
        coordlab.restore(file, server.store.folder)

    spare = local_server(tmp_path / "spare", new_database())
    monkeypatch.setenv("DATABASE_URL", spare.store.database_url)
    assert coordlab.restore(file, spare.store.folder) == [session["code"]]
    assert spare.store.kept_secrets() == server.store.kept_secrets()
    assert spare.store.secrets_file.stat().st_mode & 0o077 == 0
    with spare:
        assert visitor.open(visitor.page.url.replace(server.url, spare.url)).name == "Play"
        with Socket(spare, path) as player:
            view = player.until("result")
        assert (view["round"], view["guess"]) == (1, "red")
        assert session["code"] in log_in(spare).get(f"{spare.url}/sessions").text
        assert spare.create_session("mind_reading", 1, {})["code"]


def test_the_two_sqlite_files_are_copied_as_at_one_instant(store, tmp_path, monkeypatch):
    """Both files change just after oTree's has begun to be read, and before the log has."""
    connect, names, pending = sqlite3.connect, ("otree.sqlite3", "events.sqlite3"), [True]

    def sql(folder, statement):
        answers = []
        for name in names:
            with closing(connect(folder / name, isolation_level=None)) as connection:
                answers += connection.execute(statement).fetchall()
        return answers

    def interrupt(statement):
        if statement == "BEGIN" and pending and pending.pop():
            sql(store.folder, "PRAGMA user_version = 7")

    def traced(path, **options):
        connection = connect(path, **options)
        connection.set_trace_callback(interrupt if path == store.log_file else None)
        return connection

    sql(store.folder, "PRAGMA journal_mode = WAL")
    monkeypatch.setattr(sqlite3, "connect", traced)
    coordlab.backup(tmp_path / "backup.zip", store.folder)
    coordlab.restore(tmp_path / "backup.zip", tmp_path / "new")
    assert sql(tmp_path / "new", "PRAGMA user_version") == [(7,), (7,)]


def test_nothing_is_overwritten_unasked(store, tmp_path, cli):
    file = tmp_path / "backup.zip"
    file.write_text("mine")
    status, _, error = cli("backup", "--data", store.folder, "--out", file)
    assert (status, file.read_text()) == (2, "mine")
    assert "--overwrite" in error
    _, out, _ = cli("backup", "--data", store.folder, "--out", file, "--overwrite", "--json")
    assert json.loads(out)["files"] == ["events.sqlite3", "secrets.json"]

    other = Store(tmp_path / "other")
    secrets = other.kept_secrets()
    assert "differs" in cli("restore", file, "--data", other.folder)[2]
    assert other.kept_secrets() == secrets
    assert not other.log_file.exists()


def test_a_bad_backup_is_named_and_restores_nothing(store, tmp_path, cli):
    file, new = tmp_path / "backup.zip", tmp_path / "new"

    def refusal():
        status, _, error = cli("restore", file, "--data", new)
        assert (status, list(new.iterdir())) == (2, [])
        return error

    assert "no data" in cli("backup", "--data", new, "--out", file)[2]
    coordlab.backup(file, store.folder)
    whole = file.read_bytes()
    for damaged in (whole[:-30], whole[:200] + bytes(20) + whole[220:], b""):
        file.write_bytes(damaged)
        assert "damaged" in refusal()
    for member, cause in {"a.csv": "not made by", "postgres.dump": "set DATABASE_URL"}.items():
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(member, "")
        assert cause in refusal()
