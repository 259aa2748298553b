"""A real server on loopback, in a process of its own that can be killed."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import requests

from coordlab.processes import python
from coordlab.server.links import Signer
from coordlab.server.store import Store
from models.errors import InputError

START_SECONDS = 60


def http_client() -> requests.Session:
    client = requests.Session()
    client.trust_env = False  # loopback never goes through a proxy
    return client


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class LocalServer:
    def __init__(self, store: Store, environment: Mapping[str, str] | None = None) -> None:
        self.store, self.port = store, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*python("coordlab"), "serve", "--port", str(self.port)]
        self.output_file = store.folder / f"server-{self.port}.log"
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("OTREE_")
        }
        self.environment = inherited | {
            "COORDLAB_STORE": str(store.folder),
            "DATABASE_URL": store.database_url,
            **(environment or {}),
        }
        if not store.database_url:
            del self.environment["DATABASE_URL"]

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()

    def start(self) -> None:
        self.store.create()
        with self.output_file.open("a") as output:
            self.process = self.launch(stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                http_client().get(f"{self.url}/static/global/icon.svg", timeout=START_SECONDS)
                return
            except requests.ConnectionError:
                time.sleep(0.05)
        last_line = self.output().strip().rpartition("\n")[2]
        raise InputError(f"the server did not start: {last_line}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        """As a host or a service manager asks it to."""
        self.process.terminate()
        self.process.wait()

    def output(self) -> str:
        return self.output_file.read_text(errors="replace")

    @cached_property
    def signer(self) -> Signer:
        return Signer(self.store.kept_secrets()["OTREE_SECRET_KEY"])

    def rest_key(self) -> dict[str, str]:
        return {"otree-rest-key": self.store.kept_secrets()["OTREE_REST_KEY"]}

    def rest(self, method: str, path: str, **payload: Any) -> requests.Response:
        return http_client().request(method, self.url + path, json=payload, headers=self.rest_key())

    def log_in(
        self, password: str | None = None, client: requests.Session | None = None
    ) -> requests.Session:
        client, url = client or http_client(), f"{self.url}/login"
        if password is None:
            password = self.store.kept_secrets()["OTREE_ADMIN_PASSWORD"]
        token = dict(re.findall(r'name="(csrftoken)" value="(\d+)"', client.get(url).text))
        client.post(url, token | {"username": "admin", "password": password})
        return client

    def create_session(self, study: str, places: int, changes: Mapping[str, Any]) -> dict[str, str]:
        """Returns the session's `code`, its `study` and its `session_wide_url`."""
        response = self.rest(
            "POST",
            "/api/sessions",
            session_config_name=study,
            num_participants=places,
            modified_session_config_fields=changes,
        )
        if not response.ok:
            raise InputError(response.text)
        return dict(response.json(), study=study)

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self.command, env=self.environment, **options)
