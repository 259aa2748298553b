"""Times every command, its Python call and every page, on a small study and on a huge one.

examples:
  python -m benchmarks.features  # everything
  python -m benchmarks.features name_game --only compare --keep /tmp/inputs
  python -m benchmarks.features name_game --postgres
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil

from coordlab.cli import COMMANDS
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.server import LocalServer
from coordlab.server.log import open_log
from coordlab.server.store import Store
from tests.support.postgres import Cluster, find_binaries

# People in a session, and sessions.
SIZES = {
    "mind_reading": {"small": (36, 1), "huge": (8000, 1)},
    "name_game": {"small": (24, 1), "huge": (1200, 10)},
    "color_guess": {"small": (20, 1), "huge": (40, 10)},
}
# A command and its Python call. `out` is removed before each.
WITH_DATA = {
    "export --out out": "export()",
    "compare export": "compare('export')",
    "compare export --out out": "",
    "compare export --prereg {study}": "compare('export', prereg='{study}')",
    "pay": "pay()",
    "pay --out out": "",
    "block --out out": "block()",
    "forget p0x1 --unpaid": "forget('p0x2', unpaid=True)",
    "backup --out out": "backup('out')",
    "restore backup.zip --data out": "restore('backup.zip', 'out')",
}
WITHOUT_DATA = {
    **{f"{name} --help": "" for name in COMMANDS},
    "check mind_reading": "check('mind_reading')",
    "predict mind_reading": "predict()",
    "simulate name_game --runs 1000": "simulate('name_game', runs=1000)",
    "simulate color_guess --runs 1000": "simulate('color_guess', runs=1000)",
    "power mind_reading --models tp,luce": "power('mind_reading', 'tp,luce')",
    "power name_game --models tp,luce": "power('name_game', 'tp,luce')",
    "preregister mind_reading --out out/a.json": "preregister('mind_reading', 'out/a.json')",
    "preregister --verify mind_reading": "verify('mind_reading')",
    "reproduce": "reproduce()",
    "rehearse mind_reading --players 36": "rehearse('mind_reading', 36)",
}
ADMIN_PAGES = (
    *("/sessions", "/SessionStartLinks/{code}", "/SessionMonitor/{code}"),
    *("/SessionPayments/{code}", "/SessionData/{code}", "/recruiting"),
    "/recruiting/everything.zip",
    *("/monitor/{code}/state", "/monitor/{code}/state"),  # the first reads the log
    "/api/export_app_custom?app={study}&function_name=custom_export_{table}",
    "/api/export_wide",
)
LARGEST_TABLES = {"mind_reading": "guesses", "name_game": "moves", "color_guess": "proposals"}
Cost = tuple[float, float]  # processor seconds, and peak megabytes
Job = tuple[str, Callable[[], Cost]]


def python(folder: Path, database: str, *arguments: str) -> Cost:
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").unlink(missing_ok=True)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    environment |= {"COORDLAB_STORE": "data", "DATABASE_URL": database}  # never a real study's
    child = subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != 0 and "check" not in arguments:
        raise RuntimeError(f"{shlex.join(arguments)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def commands(
    folder: Path, listed: dict[str, str], study: str, database: str, new_database: Callable[[], str]
) -> Iterator[Job]:
    def run(*arguments: str) -> Cost:
        restoring = any("restore" in argument for argument in arguments)
        return python(folder, new_database() if restoring else database, *arguments)

    for line, call in listed.items():
        line, call = line.format(study=study), call.format(study=study)
        yield line, partial(run, "-m", "coordlab", *line.split())
        if call:
            yield call, partial(run, "-c", f"import coordlab; coordlab.{call}")


def pages(folder: Path, study: str, database: str) -> Iterator[Job]:
    """The time includes the server's child processes, and the memory is its own afterwards."""
    with open_log(store := Store(folder / "data", database)) as log:
        code = log.sessions()[0]
    with LocalServer(store) as server:
        process, admin, visitor = psutil.Process(server.process.pid), server.log_in(), Visitor()

        def served(ask: Callable[[], object]) -> Cost:
            before = sum(process.cpu_times()[:4])
            ask()
            return sum(process.cpu_times()[:4]) - before, process.memory_info().rss / 2**20

        def fetch(path: str) -> None:
            """In pieces, since the commands' peak memory starts from this process's."""
            response = admin.get(server.url + path, headers=server.rest_key(), stream=True)
            response.raise_for_status()
            deque(response.iter_content(2**16), maxlen=0)

        for path in ADMIN_PAGES:
            filled = path.format(code=code, study=study, table=LARGEST_TABLES[study])
            yield f"page {path.partition('?')[0]}", partial(served, partial(fetch, filled))
        link = server.rest("GET", f"/api/sessions/{code}", participant_labels=[]).json()
        reach = partial(visitor.reach_game, link["session_wide_url"])
        yield "pages from consent to the game", partial(served, reach)


def prepare(folder: Path, database: str, study: str, people: int, sessions: int) -> None:
    """In other processes, since a child's peak memory starts from its parent's."""
    folder.mkdir(parents=True)
    imports = "from benchmarks.stores import build; from coordlab.server.store import Store"
    build = f"build({study!r}, {people}, {sessions}, Store.from_environment())"
    python(folder, database, "-c", f"{imports}; {build}")
    python(folder, database, "-m", "coordlab", "export", "--out", "export")
    python(folder, database, "-m", "coordlab", "backup", "--out", "backup.zip")


def report(title: str, jobs: Iterator[Job], only: str) -> None:
    print(f"{title:56}{'CPU s':>8}{'wall s':>8}{'MB':>6}")
    for name, job in jobs:
        if re.search(only, name):
            start = time.monotonic()
            seconds, megabytes = job()
            wall = time.monotonic() - start
            print(f"  {name:54}{seconds:8.2f}{wall:8.2f}{megabytes:6.0f}", flush=True)


def main(parts: list[str], only: str, inputs: Path, new_database: Callable[[], str]) -> None:
    for study in parts:
        if study == "no_data":
            report("no data", commands(inputs, WITHOUT_DATA, "", "", new_database), only)
        for size, (people, sessions) in SIZES.get(study, {}).items():
            database = new_database()
            if not (made := inputs / f"{study}-{size}").exists():
                prepare(made, database, study, people, sessions)
            with tempfile.TemporaryDirectory() as scratch:  # paying and forgetting change the data
                folder = shutil.copytree(made, Path(scratch, "copy"))
                title = f"{study}, {people * sessions:,} people"
                report(title, pages(folder, study, database), only)
                report("", commands(folder, WITH_DATA, study, database, new_database), only)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["no_data", *SIZES], help="no_data, or games")
    parser.add_argument("--only", default="", help="a pattern for the features to time")
    kept = parser.add_mutually_exclusive_group()
    kept.add_argument("--keep", type=Path, help="a folder in which inputs are kept for next time")
    kept.add_argument("--postgres", action="store_true", help="in place of SQLite")
    args = parser.parse_args()
    with ExitStack() as stack:
        inputs = args.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = stack.enter_context(Cluster(find_binaries())) if args.postgres else None
        main(args.parts, args.only, inputs, cluster.new_database if cluster else lambda: "")
