"""A whole rehearsal: a throwaway server, a crowd, an audit and an export."""

import asyncio
import tempfile
import time
from collections.abc import Coroutine, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, Literal

from coordlab.catalog import find_game
from coordlab.engine.records import Record, Unreadable, reading_one_session
from coordlab.engine.settings import StudySettings
from coordlab.exporting import read_export
from coordlab.options import Changes, Folder, Overwrite, Study
from coordlab.output import progress_bar
from coordlab.rehearsal.audit import audit
from coordlab.rehearsal.crowd import Crowd
from coordlab.rehearsal.server import LocalServer
from coordlab.server.exports.catalog import Source
from coordlab.server.exports.files import check_destination, write_export
from coordlab.server.history import History
from coordlab.server.log import Taken, open_log
from coordlab.server.store import Store
from coordlab.studies import amend, resolve
from models.errors import InputError, did_you_mean
from models.text_files import studies_variable

if TYPE_CHECKING:
    import pandas as pd

TITLE = "Rehearsal with scripted participants"
THINK_SECONDS = {"fast": (0.0, 0.0), "human": (2.0, 5.0)}
MAX_PLAYERS, MAX_KILLS = 5000, 1000


@dataclass
class Rehearsal:
    summary: dict[str, Any]
    records: list[Record] = field(repr=False)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        with tempfile.TemporaryDirectory() as scratch:
            write_export([Source.held(self.records)], Path(scratch), overwrite=False)
            return read_export(Path(scratch))

    def readable(self) -> dict[str, Any]:
        shown = {name.replace("_", " "): value for name, value in self.summary.items()}
        shown["stops"] = ", ".join(f"{how}: {n}" for how, n in shown["stops"].items()) or "none"
        del shown["errors"]
        latency = {f"latency {name} (ms)": ms for name, ms in shown.pop("latency ms").items()}
        return shown | latency

    def _repr_html_(self) -> str:
        rows = (f"<tr><th>{k}<td>{escape(str(value))}" for k, value in self.readable().items())
        return f"<table><caption>{TITLE}</caption>{''.join(rows)}</table>"


def rehearse(
    study: Study,
    players: Annotated[int, "how many arrive", "--players N"],
    *,
    pace: Annotated[Literal["fast", "human"], "how quickly they play"] = "fast",
    model: Annotated[str | None, "the rule that they play by (default: the game's own)"] = None,
    changes: Changes = None,
    dropouts: Annotated[float, "share who close their tab", "--dropouts SHARE"] = 0.0,
    kills: Annotated[int, "stop and restart the server K times", "--kills K"] = 0,
    seed: Annotated[int | None, "fixes every draw, though not the order of moves"] = None,
    database_url: Annotated[str, "PostgreSQL in place of SQLite", "--database-url URL"] = "",
    out: Annotated[Folder | None, "folder for the export", "--out DIR"] = None,
    overwrite: Overwrite = False,
) -> Rehearsal:
    """Send scripted participants through a real server on loopback."""
    _check(players, pace, dropouts, kills)
    settings = _settings(study, pace, dropouts, changes or {})
    game = find_game(settings.game)
    model = model or game.default_model
    game.new_player(settings, model, Random())  # refuses an unknown model before anything starts
    if out:
        check_destination(Path(out), overwrite)
    environment = {"COORDLAB_REHEARSAL": "1", **studies_variable()}
    if seed is not None:
        environment["COORDLAB_REHEARSAL_SEED"] = str(seed)

    with tempfile.TemporaryDirectory(prefix="coordlab-") as folder:
        store = Store(Path(folder), database_url)
        _check_unused(store)
        with LocalServer(store, environment) as server:
            created = server.create_session(study, players, settings.model_dump(mode="json"))
            crowd = Crowd(server, settings, model, THINK_SECONDS[pace], Random(seed))
            began = time.monotonic()
            with progress_bar("Rehearsing", settings.moves_expected(players)) as advance:
                crowd.tally.on_move = advance
                _run(crowd.play(created, players, dropouts, kills))
            seconds = round(time.monotonic() - began, 1)
        with open_log(store) as log:
            records = list(log.read(created["code"]))
    if out and (left_out := write_export([Source.held(records)], Path(out), overwrite).left_out):
        raise InputError(left_out[0])
    return Rehearsal(audit(crowd, records) | {"seconds": seconds}, records)


def _run(work: Coroutine[Any, Any, None]) -> None:
    """Run to the end, even from a notebook, whose own event loop is already running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def _check(players: int, pace: str, dropouts: float, kills: int) -> None:
    if pace not in THINK_SECONDS:
        raise InputError(f"unknown pace {pace!r}; {did_you_mean(pace, THINK_SECONDS)}")
    for name, value, least, most in (
        ("players", players, 1, MAX_PLAYERS),
        ("dropouts", dropouts, 0, 1),
        ("kills", kills, 0, MAX_KILLS),
    ):
        if not least <= value <= most:
            raise InputError(f"{name} must be from {least} to {most:,}, not {value}")


def _settings(study: str, pace: str, dropouts: float, changes: Mapping[str, Any]) -> StudySettings:
    settings = resolve(study, changes)
    hurried = settings.hurried(dropouts > 0) if pace == "fast" else {}
    return amend(settings, {name: v for name, v in hurried.items() if name not in changes})


def _is_rehearsal(records: Iterable[Record]) -> bool:
    with suppress(Unreadable), reading_one_session():
        return History(records).session.opened.source == "rehearsal"
    return False


def _check_unused(store: Store) -> None:
    """Our server would take over any game in this database, and time its players out."""
    with open_log(store) as log:
        try:
            log.claim()
        except Taken:
            raise InputError("a server is running on that database; rehearse on another") from None
        for code in log.unfinished():
            if not _is_rehearsal(log.read(code)):
                raise InputError(f"session {code} is unfinished in that database; use another")
