"""This process's store and hub."""

import atexit
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from coordlab.server.hub import Hub
from coordlab.server.store import Store
from models.environment import variable

# oTree marks `devserver` and `test` by the first variable, and tells them apart by the last.
# One left over in a shell must not make `prodserver`, which sets the second, discard its data.
_IN_MEMORY = variable("OTREE_IN_MEMORY") != "" and not variable("USE_TIMEOUT_WORKER")
DEVELOPING = _IN_MEMORY and variable("USE_TEMPLATE_RELOADER") != ""
TESTING = _IN_MEMORY and not DEVELOPING
REHEARSING = TESTING or variable("COORDLAB_REHEARSAL") == "1"


def _choose_store() -> Store:
    if TESTING:
        folder = tempfile.mkdtemp(prefix="coordlab-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return Store(Path(folder))
    if DEVELOPING:  # DATABASE_URL may hold a real study
        return replace(Store.from_environment(), database_url="")
    return Store.from_environment()


store = _choose_store()
hub = Hub(store, (REHEARSING and variable("COORDLAB_REHEARSAL_SEED")) or None)
