"""Where a server keeps things: a folder, and PostgreSQL instead of SQLite if a URL names it."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from models.errors import InputError

SECRET_NAMES = ("OTREE_ADMIN_PASSWORD", "OTREE_REST_KEY", "OTREE_SECRET_KEY")


def on_heroku() -> bool:
    return "DYNO" in os.environ


def given_secrets() -> dict[str, str]:
    """The secrets that the environment sets. They win over those kept in the folder."""
    return {name: value for name in SECRET_NAMES if (value := os.environ.get(name, "").strip())}


@dataclass(frozen=True)
class Store:
    folder: Path
    database_url: str = ""

    def __post_init__(self) -> None:
        if self.database_url and not self.database_url.startswith(("postgres://", "postgresql://")):
            raise InputError(
                "the database URL must start with postgres://; for SQLite, leave it unset"
            )

    @classmethod
    def from_environment(cls, folder: str | Path | None = None) -> "Store":
        folder = folder or os.environ.get("COORDLAB_STORE") or "data"
        return cls(Path(folder).resolve(), os.environ.get("DATABASE_URL", ""))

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
        with suppress(FileExistsError):
            Path(draft.name).rename(self.secrets_file)
