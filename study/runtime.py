"""This process's store and hub."""

import atexit
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from study.hub import Hub
from study.store import Store

# oTree sets these two variables for `devserver`, and the first alone for `test`.
DEVELOPING = "OTREE_IN_MEMORY" in os.environ and "USE_TEMPLATE_RELOADER" in os.environ
TESTING = "OTREE_IN_MEMORY" in os.environ and not DEVELOPING
REHEARSING = TESTING or bool(os.environ.get("COORDLAB_REHEARSAL"))


def _choose_store() -> Store:
    if TESTING:
        folder = tempfile.mkdtemp(prefix="coordlab-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return Store(Path(folder))
    if DEVELOPING:  # DATABASE_URL may hold a real study
        return replace(Store.from_environment(), database_url="")
    return Store.from_environment()


store = _choose_store()
hub = Hub(store, os.environ.get("COORDLAB_REHEARSAL_SEED") if REHEARSING else None)
