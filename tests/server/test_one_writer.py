"""Two servers on one store, with or without a connection pooler in between."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import coordlab
from coordlab.rehearsal.server import free_port, http_client
from coordlab.server.log import Taken, open_log
from coordlab.server.store import Store
from coordlab.testing import Table
from tests.server.test_play import QUICK, finish_game
from tests.support.servers import accepts, arrive, eventually, local_server, program


@contextmanager
def pooler(postgres, mode, settings=""):
    """Yields the URL of a new database behind PgBouncer."""
    port, folder = free_port(), Path(postgres.folder)
    (folder / "users").write_text('"test" ""')
    (folder / "pooler.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\npool_mode = {mode}\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = trust\nauth_file = {folder / 'users'}\n{settings}\n"
    )
    command = [program("pgbouncer"), "--quiet", folder / "pooler.ini"]
    with subprocess.Popen(command, user=postgres.user) as process:
        try:
            eventually(lambda: accepts(port))
            yield postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
        finally:
            process.kill()


@pytest.mark.parametrize("mode", ["transaction", "session"])
def test_one_claim_at_a_time_behind_a_pooler(postgres, tmp_path, mode):
    with (
        pooler(postgres, mode) as url,
        open_log(Store(tmp_path, url)) as first,
        open_log(Store(tmp_path, url)) as second,
    ):
        first.claim()
        with pytest.raises(Taken):
            second.claim()
        first.append(Table("mind_reading").records)
        assert second.sessions() == ["session1"]


def test_a_second_server_behind_a_pooler_waits_and_then_takes_over(postgres, tmp_path):
    with pooler(postgres, "transaction") as url, local_server(tmp_path, url) as old:
        visitor, path = arrive(old.create_session("mind_reading", 1, QUICK))
        with local_server(tmp_path, url) as new:
            eventually(lambda: "another server is using it" in new.output())
            old.kill()
            visitor.open(visitor.page.url.replace(old.url, new.url))
            finish_game(new, path)
            assert visitor.finish() == "$1.30"


def test_the_claim_outlasts_a_poolers_limit_on_idle_transactions(postgres, tmp_path):
    with (
        pooler(postgres, "transaction", "idle_transaction_timeout = 4") as url,
        open_log(Store(tmp_path, url)) as log,
    ):
        log.claim()
        for _ in range(12):
            time.sleep(0.5)
            log.ping()
        log.append(Table("mind_reading").records)
        assert log.sessions() == ["session1"]


def test_check_names_a_pooler_that_cannot_serve(postgres, monkeypatch):
    with pooler(postgres, "statement") as url:
        monkeypatch.setenv("DATABASE_URL", url)
        storage = coordlab.check().iloc[0]
    assert (storage.status, "PgBouncer" in storage.detail) == ("fail", True)


def test_a_backup_through_a_pooler_does_not_upset_its_connections(postgres, tmp_path, monkeypatch):
    with pooler(postgres, "transaction") as url:
        with open_log(Store(tmp_path, url)) as log:
            log.claim()
        monkeypatch.setenv("DATABASE_URL", url)
        with pytest.raises(coordlab.InputError, match="pooler"):
            coordlab.backup(tmp_path / "backup.zip", tmp_path)


def test_a_server_that_has_lost_its_claim_writes_nothing(postgres, tmp_path):
    with open_log(Store(tmp_path, postgres.new_database())) as log:
        log.claim()
        name = log.connection.info.dbname
        postgres.sql(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_locks WHERE locktype = 'advisory' "
            f"AND database = (SELECT oid FROM pg_database WHERE datname = '{name}')"
        )
        for use in (log.ping, lambda: log.append(Table("mind_reading").records)):
            with pytest.raises(Exception, match="lost its lock"):
                use()
        assert log.sessions() == []


def test_each_id_gets_a_place_of_its_own_while_two_servers_run(tmp_path, new_database):
    url = new_database()
    with local_server(tmp_path, url) as old:
        session = old.create_session("mind_reading", 80, {})
        path = session["session_wide_url"].removeprefix(old.url)
        with local_server(tmp_path, url) as new, ThreadPoolExecutor(80) as threads:

            def join(number):
                link = f"{(old, new)[number % 2].url}{path}?participant_label=p{number}"
                return http_client().get(link, allow_redirects=False)

            replies = list(threads.map(join, range(80)))
        places = old.rest("POST", f"/api/get_session/{session['code']}").json()["participants"]
    assert [reply.status_code for reply in replies] == [302, 503] * 40
    assert len({reply.headers["Location"] for reply in replies[::2]}) == 40
    assert {place["label"] for place in places} == {None, *(f"p{n}" for n in range(0, 80, 2))}
