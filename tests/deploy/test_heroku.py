"""The Procfile's own command, in an environment that holds only requirements.txt."""

import http.client
import json
import shutil
import socket
import subprocess
import sys
import tomllib
from contextlib import suppress

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from coordlab.rehearsal.server import LocalServer
from coordlab.server.store import SECRET_NAMES, Store
from tests.conftest import ROOT
from tests.deploy.installs import new_environment, pip, run
from tests.support.servers import Socket, arrive

PYTHON = (ROOT / ".python-version").read_text().strip()
[COMMAND] = [line.removeprefix("web: ") for line in (ROOT / "Procfile").read_text().splitlines()]
ANALYSIS_ONLY = {"matplotlib", "numba", "numpy", "pandas", "requests", "rich", "scipy"}


def herokus_python():
    """The version that Heroku will use, if this computer has it."""
    with suppress(OSError, AssertionError):
        return run(f"python{PYTHON}", "-c", "import sys; print(sys.executable)", cwd=ROOT).strip()
    return sys.executable


@pytest.fixture(scope="module")
def binaries(tmp_path_factory):
    binaries = new_environment(tmp_path_factory.mktemp("env"), herokus_python())
    pip(binaries, "install", "--no-deps", "--no-compile", "-r", ROOT / "requirements.txt")
    return binaries


class Dyno(LocalServer):
    """Its store's folder stands for the app's config vars. Its disk is new at each start."""

    def __init__(self, store, binaries, clone):
        super().__init__(store)
        self.clone, self.disk = clone, store.folder / "app"
        self.command = [shutil.which("bash"), "-c", COMMAND]
        self.environment = store.kept_secrets() | {
            "PATH": str(binaries),
            "DYNO": "web.1",
            "PORT": str(self.port),
            "DATABASE_URL": store.database_url,
        }

    def launch(self, **options):
        shutil.rmtree(self.disk, ignore_errors=True)
        return super().launch(cwd=shutil.copytree(self.clone, self.disk), **options)

    def routed(self, path, scheme):
        """As the router would ask: from an address other than 127.0.0.1."""
        router = http.client.HTTPConnection("127.0.0.1", self.port, source_address=("127.0.0.2", 0))
        router.request("GET", path, headers={"Host": "lab.example", "X-Forwarded-Proto": scheme})
        return router.getresponse().headers


@pytest.fixture
def dyno(tmp_path, postgres, binaries, clone):
    return Dyno(Store(tmp_path, postgres.new_database()), binaries, clone)


def test_the_pins_are_complete_and_agree_with_the_package(binaries):
    pip(binaries, "check")
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pins.items()}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert PYTHON in SpecifierSet(project["requires-python"])
    assert not ANALYSIS_ONLY & pins.keys()
    for needed in map(Requirement, project["dependencies"]):
        assert needed.name in ANALYSIS_ONLY or pins[needed.name] in needed.specifier


def test_the_manifest_gives_one_dyno_all_that_it_needs():
    app = json.loads((ROOT / "app.json").read_text())
    assert {name: spec["generator"] for name, spec in app["env"].items()} == dict.fromkeys(
        SECRET_NAMES, "secret"
    )
    assert app["addons"][0]["plan"].startswith("heroku-postgresql:")
    assert app["formation"]["web"]["quantity"] == 1


@pytest.mark.parametrize(
    ("command", "missing"),
    [
        (COMMAND, "DATABASE_URL"),
        (COMMAND, "OTREE_SECRET_KEY"),
        ("otree prodserver 127.0.0.1:$PORT", "DATABASE_URL"),
        ("otree prodserver1of2 127.0.0.1:$PORT", "OTREE_ADMIN_PASSWORD"),
    ],
)
def test_it_refuses_to_rely_on_the_disk(dyno, command, missing):
    dyno.command[-1] = command
    del dyno.environment[missing]
    process = dyno.launch(stderr=subprocess.PIPE, text=True)
    try:
        assert f"disk daily, so set {missing}" in process.communicate(timeout=30)[1]
    finally:
        process.kill()
    assert process.returncode


def test_a_game_outlives_the_daily_restart(dyno):
    with dyno:
        assert dyno.routed("/sessions", "https")["location"] == "https://lab.example/login"
        assert dyno.routed("/login", "https")["set-cookie"].endswith("; secure")
        assert dyno.routed("/room/study?a=b", "http")["location"] == (
            "https://lab.example/room/study?a=b"
        )
        session = dyno.create_session("mind_reading", 1, {"matching_seconds": 0})
        _, path = arrive(session)
        with (
            Socket(dyno, path) as player,
            socket.create_connection(("127.0.0.1", dyno.port)) as slow,
        ):
            slow.sendall(b"POST /login HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n")
            player.ask(type="guess", round=1, color="red")
            dyno.process.terminate()
            assert dyno.process.wait(timeout=25) == 0  # Heroku kills after 30 s
        dyno.start()
        with Socket(dyno, path) as player:
            assert player.until("result")["guess"] == "red"
        checked = subprocess.run(
            ["python", "-m", "coordlab", "check", "mind_reading", "--json"],
            env=dyno.environment,
            cwd=dyno.disk,
            capture_output=True,
        )
        assert [row["status"] for row in json.loads(checked.stdout)["checks"][:2]] == ["ok", "ok"]
    assert "Traceback" not in dyno.output()
    assert not any(dyno.environment[name] in dyno.output() for name in SECRET_NAMES)
