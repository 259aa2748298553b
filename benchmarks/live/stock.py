"""The two stock oTree name games of benchmarks/baselines/otree, under `otree prodserver`."""

import asyncio
import json
import runpy
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

from websockets.legacy.client import connect

from benchmarks.live.meter import cpu_seconds, megabytes
from coordlab.rehearsal.audit import percentiles
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import LocalServer
from coordlab.server.store import Store
from tests.support.otree_server import OtreeServer

PROJECT = Path(__file__).parent.parent / "baselines" / "otree"


class Player:
    """Notes when it sent each round's name, and when it saw that round's result."""

    def __init__(self, server: LocalServer, link: str, think: Callable[[], float]) -> None:
        self.sockets, self.think = server.url.replace("http", "ws"), think
        self.visitor = Visitor()
        self.visitor.open(link)
        self.times: list[tuple[float, float]] = []

    async def paged(self, rounds: int) -> None:
        for _ in range(rounds):
            await asyncio.sleep(self.think())
            sent = time.perf_counter()
            page = await asyncio.to_thread(self.visitor.submit, name="anna")
            while page.name == "Wait":
                [path] = page.find(r'makeReconnectingWebSocket\("([^"]+)"')
                async with connect(
                    self.sockets + path, open_timeout=None, ping_interval=None
                ) as socket:
                    await socket.recv()
                page = await asyncio.to_thread(self.visitor.reload)
            self.times.append((sent, time.perf_counter()))
            if len(self.times) < 10:  # the last page leads out of the app
                await asyncio.to_thread(self.visitor.submit)

    async def live(self, rounds: int) -> None:
        [path] = self.visitor.page.find(r'id="otree-live" data-socket-url="([^"]+)"')
        async with connect(self.sockets + path, open_timeout=None, ping_interval=None) as socket:
            for _ in range(rounds):
                await asyncio.sleep(self.think())
                sent = time.perf_counter()
                await socket.send(json.dumps({"name": "anna"}))
                while "heard" not in str(await socket.recv()):
                    pass
                self.times.append((sent, time.perf_counter()))


def measure(
    app: str,
    players: int,
    rounds: int,
    think: tuple[float, float],
    database: tuple[str, int | None],
) -> dict[str, Any]:
    url, database_pid = database
    rng = Random(0)
    with tempfile.TemporaryDirectory() as folder, _server(Store(Path(folder), url)) as server:
        link = server.create_session(app, players, {})["session_wide_url"]
        everyone = [Player(server, link, lambda: rng.uniform(*think)) for _ in range(players)]

        async def play() -> None:
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(players))
            await asyncio.gather(*(getattr(player, app)(rounds) for player in everyone))

        began = cpu_seconds(server.process.pid, database_pid)
        asyncio.run(play())
        cpu = cpu_seconds(server.process.pid, database_pid) - began
        latencies = _latencies(everyone, rounds)
        return {
            "moves": players * rounds,
            "cpu_ms_a_move": 1000 * cpu / (players * rounds),
            **percentiles(latencies),
            "worst": max(latencies),
            "megabytes": megabytes(server.process.pid),
        }


def _server(store: Store) -> LocalServer:
    project = shutil.copytree(PROJECT, store.folder / "project")
    return OtreeServer("prodserver", project, store, OTREE_PRODUCTION="1")


def _latencies(everyone: list[Player], rounds: int) -> list[float]:
    """From the later of a pair's names to the later of its results."""
    partners = runpy.run_path(str(PROJECT / "pairing.py"))["partners"]
    pairs = (
        (everyone[a - 1].times[number], everyone[b - 1].times[number])
        for number in range(rounds)
        for a, b in partners(len(everyone), number + 1).items()
        if a < b
    )
    return [1000 * (max(a[1], b[1]) - max(a[0], b[0])) for a, b in pairs]
