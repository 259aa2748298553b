"""Where the data and the secrets will be kept. Nothing is created."""

import os
import shutil
import tempfile
from pathlib import Path

from coordlab.readiness.finding import Finding
from coordlab.server.log import open_log
from coordlab.server.store import Store, given_secrets
from models.errors import InputError

MIN_FREE_BYTES = 1_000_000_000
MIN_SECRET_LENGTH = 12


def check_storage(store: Store) -> Finding:
    try:
        store.check_lasting()
        if store.database_url:
            with open_log(store) as log:
                log.check()
    except InputError as error:
        return Finding("storage", "fail", str(error))
    existing = next(path for path in (store.folder, *store.folder.parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        return Finding("storage", "fail", f"cannot write in {existing}")
    if store.database_url:
        return Finding("storage", "ok", "PostgreSQL answers")
    if (free := shutil.disk_usage(existing).free) < MIN_FREE_BYTES:
        return Finding("storage", "fail", f"only {free / 1e6:.0f} MB is free in {existing}")
    if store.folder.is_relative_to(Path(tempfile.gettempdir()).resolve()):
        return Finding("storage", "warn", f"{store.folder} is temporary, and may be erased")
    return Finding("storage", "ok", f"SQLite in {store.folder}, with {free / 1e9:.0f} GB free")


def check_secrets(store: Store) -> Finding:
    try:
        kept = store.secrets_file.exists()
        secrets = store.secrets() if kept else given_secrets()
    except (InputError, OSError) as error:
        return Finding("secrets", "fail", str(error))
    if short := [name for name, value in secrets.items() if len(value) < MIN_SECRET_LENGTH]:
        advice = f"give {', '.join(short)} at least {MIN_SECRET_LENGTH} characters"
        return Finding("secrets", "fail", advice)
    if kept and os.name == "posix" and store.secrets_file.stat().st_mode & 0o077:
        return Finding("secrets", "fail", f"others can read {store.secrets_file}; chmod 600 it")
    return Finding("secrets", "ok", "long and private" if secrets else "made at the first start")
