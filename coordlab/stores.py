"""Which store a command works on."""

from pathlib import Path

from coordlab.server.store import Store
from models.errors import InputError


def choose_store(data: str | Path | None) -> Store:
    """A named folder that holds a log wins over DATABASE_URL."""
    if data and (local := Store(Path(data).resolve())).log_file.exists():
        return local
    return Store.from_environment(data)


def existing_store(data: str | Path | None) -> Store:
    store = choose_store(data)
    if not (store.database_url or store.log_file.exists()):
        raise InputError(f"no data in {store.folder}; name the server's data folder with --data")
    return store
