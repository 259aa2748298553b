"""A store in one zip file, as it stood at one instant, and the way back."""

import filecmp
import os
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Annotated

from psycopg2.extensions import make_dsn, parse_dsn

from coordlab.options import Data, File, Overwrite
from coordlab.server.drafts import draft_folder
from coordlab.server.log import PostgresLog, open_log
from coordlab.server.store import Store
from coordlab.stores import choose_store
from models.errors import InputError

DUMP = "postgres.dump"
SECRETS = "secrets.json"
SQLITE_FILES = "*.sqlite3"


def backup(
    out: Annotated[File, "the zip file to write", "--out FILE"],
    data: Data = None,
    *,
    overwrite: Overwrite = False,
) -> list[str]:
    """Write the backup, which only its owner can read, and return the names of the files in it."""
    store, out = choose_store(data), Path(out)
    if out.is_dir():
        raise InputError(f"{out} is a folder; name a file, such as backup.zip")
    if out.exists() and not overwrite:
        raise InputError(f"{out} exists; choose another name, or add --overwrite")
    if not _holds_data(store):
        raise InputError(f"no data in {_where(store)}; name the server's data folder with --data")
    out.parent.mkdir(parents=True, exist_ok=True)
    # The file has no name until it is whole, so a kill leaves no secret beside it.
    with tempfile.TemporaryFile(dir=out.parent) as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            (_pack_postgres if store.database_url else _pack_sqlite)(store, archive)
            if store.secrets_file.exists():
                archive.write(store.secrets_file, SECRETS)
            # A zip file's own list of parts has no checksum, so damage to it could hide one.
            archive.comment = " ".join(archive.namelist()).encode()
        packed.seek(0)
        with draft_folder(out.parent) as draft:
            (whole := draft / "backup.zip").touch(mode=0o600)
            with whole.open("wb") as file:
                shutil.copyfileobj(packed, file)
            whole.replace(out)
    return sorted(archive.namelist())


def restore(
    file: Annotated[File, "made by coordlab backup", "FILE"], data: Data = None
) -> list[str]:
    """Fill an empty store from a backup, and return the codes of the sessions in its log."""
    store = Store.from_environment(data)
    taken = InputError(f"{_where(store)} already holds data; restore into an empty one")
    if _holds_data(store) and (store.database_url or store.log_file.exists()):
        raise taken
    store.create()
    with draft_folder(store.folder) as draft:
        _unpack(Path(file), draft, store)
        # The log comes last. Whatever a killed run put in place before it is the same as ours.
        parts = [*draft.glob(SECRETS), *sorted(draft.glob(SQLITE_FILES), key=_is_log)]
        for part in parts:
            if (kept := store.folder / part.name).exists() and not filecmp.cmp(kept, part, False):
                if part.name == SECRETS:
                    raise InputError(f"{kept} differs from the backup's; move it away first")
                raise taken
        if any(store.folder.glob(f"{SQLITE_FILES}-*")) and not store.database_url:
            raise taken
        for part in parts:
            part.chmod(0o600)
            part.replace(store.folder / part.name)
        if store.database_url:
            _load_dump(store, draft / DUMP)
    with open_log(store) as log:
        return log.sessions()


def _is_log(path: Path) -> bool:
    return path.name == Store(Path()).log_file.name


def _pack_postgres(store: Store, archive: zipfile.ZipFile) -> None:
    with tempfile.TemporaryFile() as dump:
        _postgres("pg_dump", store, "--format=custom", output=dump)
        dump.seek(0)
        with archive.open(DUMP, "w", force_zip64=True) as part:
            shutil.copyfileobj(dump, part)


def _pack_sqlite(store: Store, archive: zipfile.ZipFile) -> None:
    with draft_folder(store.folder) as draft:  # where the same data already is
        _copy_sqlite(store, draft)
        for part in sorted(draft.glob(SQLITE_FILES)):
            archive.write(part, part.name)


def _where(store: Store) -> str:
    return "the database" if store.database_url else str(store.folder)


def _holds_data(store: Store) -> bool:
    if not store.database_url:
        return any(store.folder.glob(f"{SQLITE_FILES}*"))
    with open_log(store) as log, log.connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_tables WHERE schemaname IN ('public', 'coordlab')")
        return bool(cursor.rowcount)


def _copy_sqlite(store: Store, folder: Path) -> None:
    paths = sorted(store.folder.glob(SQLITE_FILES), key=_is_log)
    with ExitStack() as stack:

        def connect(path: Path) -> sqlite3.Connection:
            return stack.enter_context(closing(sqlite3.connect(path)))

        readers = list(map(connect, paths))
        _freeze(readers, watchers=list(map(connect, paths[:-1])))
        for path, reader in zip(paths, readers, strict=True):
            reader.backup(connect(folder / path.name))


def _freeze(readers: Sequence[sqlite3.Connection], watchers: Sequence[sqlite3.Connection]) -> None:
    """Fix every reader's view at one instant, so that oTree's pages agree with the log.

    That instant is when the last one begins to read, provided the other files did not change.
    """

    def versions() -> list[object]:
        return [watcher.execute("PRAGMA data_version").fetchall() for watcher in watchers]

    while True:
        before = versions()
        for reader in readers:
            reader.rollback()
            reader.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master").fetchall()
        if versions() == before:
            return


def _unpack(file: Path, folder: Path, store: Store) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            if not set(archive.comment.split()) <= set(map(str.encode, names)):
                raise zipfile.BadZipFile("a part is missing")
            if DUMP in names and not store.database_url:
                raise InputError(f"{file} is from PostgreSQL; set DATABASE_URL to an empty one")
            if store.log_file.name in names and store.database_url:
                raise InputError(f"{file} is from SQLite; unset DATABASE_URL to restore it")
            if not {DUMP, store.log_file.name} & set(names):
                raise InputError(f"{file} was not made by coordlab backup")
            archive.extractall(folder)
    except OSError as error:
        raise InputError(f"cannot unpack {file}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{file} is damaged, or is not a backup: {error}") from None


def _load_dump(store: Store, dump: Path) -> None:
    """Only our two schemas: the old host's roles and extensions may not exist on the new one."""
    with open_log(store) as log, log.connection.cursor() as cursor:
        cursor.execute("CREATE SCHEMA IF NOT EXISTS coordlab")
    ours = ("--schema=public", "--schema=coordlab", "--no-owner", "--no-acl")
    _postgres("pg_restore", store, "--single-transaction", *ours, str(dump))


def _is_pooled(store: Store) -> bool:
    """Whether two open connections take turns on one of the database's."""
    with PostgresLog(store) as one, PostgresLog(store) as other:
        seen = [(one.backend(), other.backend()) for _ in range(10)]
    return bool({first for first, _ in seen} & {second for _, second in seen})


def _postgres(program: str, store: Store, *arguments: str, output: IO[bytes] | None = None) -> None:
    if not shutil.which(program):
        raise InputError(f"{program} is not installed; it comes with PostgreSQL's client programs")
    if _is_pooled(store):
        raise InputError(
            f"{program} would leave its settings on a pooler's connections, and break the server's "
            "pages; set DATABASE_URL to the database's own address for this command"
        )
    address, environment = parse_dsn(store.database_url), dict(os.environ)
    if "password" in address:  # other users of this computer can read a command line
        environment["PGPASSWORD"] = address.pop("password")
    command = [program, "--no-password", f"--dbname={make_dsn(**address)}", *arguments]
    done = subprocess.run(
        command,
        env=environment,
        stdout=output or subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        raise InputError(" ".join(done.stderr.split()) or f"{program} failed")
