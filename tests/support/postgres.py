"""A throwaway PostgreSQL cluster on loopback."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg2
import pytest

from coordlab.rehearsal.server import free_port


def find_binaries():
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return next((Path(path).resolve().parent for path in found if path), None)


class Cluster:
    def __init__(self, binaries):
        self.binaries, self.folder = binaries, tempfile.mkdtemp(prefix="coordlab-pg-")
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, self.user)
        self.port = free_port()
        self.numbers = count()

    def __enter__(self):
        self.run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [self.binaries / program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k ''"
        self.run("pg_ctl", "start", "-o", options, "-l", f"{self.folder}/log")

    def stop(self):
        self.run("pg_ctl", "stop", "-m", "immediate")

    def url(self, database):
        return f"postgres://test@127.0.0.1:{self.port}/{database}"

    def sql(self, statement):
        connection = psycopg2.connect(self.url("postgres"))
        connection.autocommit = True
        connection.cursor().execute(statement)
        connection.close()

    def new_database(self):
        name = f"study{next(self.numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)


@pytest.fixture(scope="session")
def postgres():
    if not (binaries := find_binaries()):
        pytest.skip("PostgreSQL is not installed")
    with Cluster(binaries) as cluster:
        yield cluster


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def new_database(request):
    """Makes an empty database of each kind in turn, and returns its URL, or "" for SQLite."""
    if request.param == "sqlite":
        return lambda: ""
    return request.getfixturevalue("postgres").new_database
