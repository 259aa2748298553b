"""coordlab under load. Everyone starts at the game page, and all play at once."""

import asyncio
import gc
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.live.meter import cpu_seconds, megabytes
from coordlab.catalog import find_game
from coordlab.rehearsal.audit import percentiles
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.seat import Ledger, ScriptedTab
from coordlab.rehearsal.server import LocalServer
from coordlab.server.log import open_log
from coordlab.server.store import Store
from coordlab.studies import resolve
from coordlab.testing import Table

Disturbance = Callable[[LocalServer, Mapping[str, str]], object]


def measure(
    study: str,
    players: int,
    changes: Mapping[str, Any],
    think: tuple[float, float],
    database: tuple[str, int | None],
    disturbance: Disturbance | None = None,
    earlier: Callable[[Store], None] = lambda store: None,
) -> dict[str, Any]:
    """The monitor is open throughout. A disturbance is repeated for as long as play lasts.

    `earlier` fills the store before the server starts.
    """
    url, database_pid = database
    settings, rng, tally = resolve(study, changes), Random(0), Ledger()
    game = find_game(settings.game)
    with (
        _serve(url, earlier) as server,
        ThreadPoolExecutor(3) as threads,
    ):
        session = server.create_session(study, players, changes)
        table = Table(study, players, marks={"source": "rehearsal"}, **changes)
        paths = _skip_the_pages(server, session["code"], table)
        seats = [
            ScriptedTab(
                server.url.replace("http", "ws") + path,
                game.new_player(settings, game.default_model, rng),
                game.commands[0],
                lambda: rng.uniform(*think),
                tally,
            )
            for path in paths
        ]
        over, playing = threading.Event(), threading.Event()
        memory = threads.submit(_watch, server, session, over)
        disturbed = threads.submit(_disturb, disturbance, server, session, playing, over)
        start: list[float] = []

        def on_move() -> None:
            if not start:
                start.append(cpu_seconds(server.process.pid, database_pid))
                playing.set()

        tally.on_move = on_move
        gc.disable()  # the players' own pauses are not the server's latency
        try:
            asyncio.run(_play(seats))
        finally:
            gc.enable()
            playing.set()
            over.set()
        cpu, moves = (
            cpu_seconds(server.process.pid, database_pid) - start[0],
            len(tally.acknowledged),
        )
        latencies = tally.latencies_ms()
        assert all(seat.moves for seat in seats), "someone never played"
        return {
            "moves": moves,
            "cpu_ms_a_move": 1000 * cpu / moves,
            **percentiles(latencies),
            "worst": max(latencies),
            "megabytes": memory.result(),
            "disturbances": disturbed.result(),
        }


def admit(session: Mapping[str, str], players: int) -> list[str]:
    known: dict[str, int] = {}
    with ThreadPoolExecutor(4) as threads:
        links = [session["session_wide_url"]] * players
        return list(threads.map(lambda link: Visitor(known).reach_game(link), links))


@contextmanager
def _serve(url: str, earlier: Callable[[Store], None]) -> Iterator[LocalServer]:
    with tempfile.TemporaryDirectory() as folder:
        earlier(store := Store(Path(folder), url))
        with LocalServer(store, {"COORDLAB_REHEARSAL": "1"}) as server:
            yield server


def _skip_the_pages(server: LocalServer, code: str, table: Table) -> list[str]:
    """Begins the session's log with everyone past the instructions. Returns their sockets."""
    people = [f"p{number}" for number in range(table.session.opened.places)]
    table.admit(*people)
    with open_log(server.store) as log:
        while not log.exists():
            time.sleep(0.1)
        log.append([record._replace(session=code) for record in table.records])
    return [f"/play/{code}/{server.signer.ticket(person)}" for person in people]


async def _play(seats: list[ScriptedTab]) -> None:
    async def connect_in_turn(place: int, seat: ScriptedTab) -> None:
        await asyncio.sleep(place * 0.005)
        await seat.play()

    await asyncio.gather(*(connect_in_turn(*item) for item in enumerate(seats)))


def _watch(server: LocalServer, session: Mapping[str, str], over: threading.Event) -> float:
    """Polls the monitor as its page does. Returns the most memory seen."""
    admin, most, polled = server.log_in(), 0.0, 0.0
    while not over.wait(0.25):
        most = max(most, megabytes(server.process.pid))
        if time.monotonic() - polled > 2:
            admin.get(f"{server.url}/monitor/{session['code']}/state").json()
            polled = time.monotonic()
    return most


def _disturb(
    disturbance: Disturbance | None,
    server: LocalServer,
    session: Mapping[str, str],
    playing: threading.Event,
    over: threading.Event,
) -> int:
    times = 0
    playing.wait()
    while disturbance and not over.wait(2):
        disturbance(server, session)
        times += 1
    return times
