"""Where a server keeps things: a folder, and PostgreSQL instead of SQLite if a URL names it."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from models.environment import variable
from models.errors import InputError

SECRET_NAMES = ("OTREE_ADMIN_PASSWORD", "OTREE_REST_KEY", "OTREE_SECRET_KEY")


def on_heroku() -> bool:
    return bool(variable("DYNO"))


def given_secrets() -> dict[str, str]:
    """The secrets that the environment sets. They win over those kept in the folder."""
    return {name: value for name in SECRET_NAMES if (value := variable(name))}


def _check_url(url: str) -> None:
    """Both libraries must be able to read it. Their own messages would quote its password."""
    from psycopg2 import ProgrammingError, extensions
    from sqlalchemy.engine.url import make_url

    if not url.startswith(("postgres://", "postgresql://")):
        raise InputError("the database URL must start with postgres://; for SQLite, leave it unset")
    try:
        extensions.parse_dsn(url)
        make_url(url)
    except ProgrammingError, ValueError:
        raise InputError(
            "the database URL is not like postgres://USER:PASSWORD@HOST:5432/NAME; "
            "percent-encode any signs in the password"
        ) from None


@dataclass(frozen=True)
class Store:
    folder: Path
    database_url: str = ""

    def __post_init__(self) -> None:
        if self.database_url:
            _check_url(self.database_url)

    @classmethod
    def from_environment(cls, folder: str | Path | None = None) -> Store:
        folder = folder or variable("COORDLAB_STORE") or "data"
        return cls(Path(folder).resolve(), variable("DATABASE_URL"))

    @property
    def log_file(self) -> Path:
        return self.folder / "events.sqlite3"

    @property
    def otree_url(self) -> str:
        return self.database_url or f"sqlite:///{self.folder / 'otree.sqlite3'}"

    @property
    def secrets_file(self) -> Path:
        return self.folder / "secrets.json"

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def check_lasting(self) -> None:
        """Refuse to keep data or secrets on a disk that is about to be erased."""
        needed = [] if self.database_url else ["DATABASE_URL (add Heroku Postgres)"]
        needed += [name for name in SECRET_NAMES if name not in given_secrets()]
        if on_heroku() and needed:
            raise InputError(f"Heroku erases a dyno's disk daily, so set {', '.join(needed)}")

    def secrets(self) -> dict[str, str]:
        """Each secret from the environment, or else from the folder."""
        found = self.kept_secrets() | given_secrets()
        for name in SECRET_NAMES:
            if not found.get(name):  # oTree would take an empty password as an open door
                raise InputError(f"{self.secrets_file} gives no {name}")
            if not str(found[name]).isprintable():
                raise InputError(f"{name} holds a line break, or bytes that are not text")
        return {name: str(found[name]) for name in SECRET_NAMES}

    def kept_secrets(self) -> dict[str, str]:
        """Generated once, and kept so that logins and links outlive a restart."""
        self.create()
        if not self.secrets_file.exists():
            self._generate_secrets()
        try:
            return dict(json.loads(self.secrets_file.read_text(encoding="utf-8-sig")))
        except ValueError as error:
            raise InputError(f"{self.secrets_file}: {error}") from None

    def _generate_secrets(self) -> None:
        # Written aside and renamed, so that a kill cannot leave half a file. Only we can read it.
        with tempfile.NamedTemporaryFile("w", dir=self.folder, delete=False) as draft:
            json.dump({name: secrets.token_hex(12) for name in SECRET_NAMES}, draft, indent=2)
            draft.flush()
            os.fsync(draft.fileno())  # every link depends on them
        with suppress(FileExistsError):
            Path(draft.name).rename(self.secrets_file)
