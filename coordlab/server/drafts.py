"""Folders for work that must not be seen half done. The next run clears what a kill leaves."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

PREFIX = ".coordlab-draft-"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """Only its owner can read it."""
    for earlier in parent.glob(f"{PREFIX}*"):
        with suppress(sqlite3.OperationalError):  # its run is still at work
            with _locked(earlier):
                pass
            shutil.rmtree(earlier, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=parent) as name, _locked(Path(name)):
        yield Path(name)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """An open SQLite transaction is a file lock that works on every system."""
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield
