"""Runs oTree in this process."""

import json
import os
import socket
from typing import Annotated

from coordlab.options import Data
from coordlab.server.log import open_log
from coordlab.server.otree_internals.start import start_otree
from coordlab.server.store import Store, given_secrets
from models.errors import InputError
from models.text_files import studies_variable


def serve(
    host: Annotated[str, "address to listen on; 0.0.0.0 lets other computers in"] = "127.0.0.1",
    port: Annotated[int, "port to listen on"] = 8000,
    data: Data = None,
    as_json: bool = False,
) -> None:
    """Serve until interrupted. This takes over the process: oTree can be set up only once."""
    studies_here = studies_variable()  # a wrong name is reported before anything is created
    store = Store.from_environment(data)
    store.check_lasting()
    listener = _listen(host, port)
    password_given = "OTREE_ADMIN_PASSWORD" in given_secrets()
    password = store.secrets()["OTREE_ADMIN_PASSWORD"]
    with open_log(store) as log:
        log.check()
    os.environ.pop("OTREE_IN_MEMORY", None)  # it would mean `otree test`, which keeps no data
    os.environ.update(studies_here, COORDLAB_STORE=str(store.folder))
    app = start_otree(store.folder / "run")

    from coordlab.server.demo import demo_paths
    from coordlab.server.web_server import run_web_server

    shown = "localhost" if host == "127.0.0.1" else socket.getfqdn() if host == "0.0.0.0" else host
    address = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
    links = {
        "admin": f"{address}/sessions",
        "username": "admin",
        # A password from the environment stays out of a hosted server's logs.
        "password": "as set in OTREE_ADMIN_PASSWORD" if password_given else password,
        "data": "PostgreSQL (DATABASE_URL)" if store.database_url else str(store.folder),
    }
    demos = {name: address + path for name, path in demo_paths().items()}
    print(json.dumps(links | {"demos": demos}) if as_json else _banner(links, demos), flush=True)
    run_web_server(app, listener)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host} port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _banner(links: dict[str, str], demos: dict[str, str]) -> str:
    lines = ["coordlab is running. Press Ctrl+C to stop it.", ""]
    lines += [f"  {name.capitalize():10}{value}" for name, value in links.items()]
    lines += ["", "Try a demo:", ""]
    width = max(map(len, demos), default=0) + 2
    return "\n".join([*lines, *(f"  {name:{width}}{link}" for name, link in demos.items()), ""])
