"""The rules and files that a session takes from its researcher's folder, once, when it is created.

Rules travel in the session's first event. Files may be large, so they lie beside the log, each
under its hash.
"""

import hashlib
import io
import json
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from coordlab.engine.settings import StudySettings
from coordlab.server.recruiting.schema import FILES, take_turn, transaction
from coordlab.server.store import Store
from models.errors import InputError
from models.learners.catalog import carried_model
from models.learners.own_files import own_sources
from models.predictions.frozen import Frozen, locate, read_frozen
from models.text_files import studies_file

PLAN = "preregistration"
PICTURE_TYPES = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp"}
MAX_PICTURE_BYTES, MAX_PIXELS = 10_000_000, 40_000_000


class File(NamedTuple):
    kind: str  # its media type
    content: bytes


class Materials(NamedTuple):
    rules: dict[str, str]
    files: dict[str, File]  # by the setting that names it

    @property
    def plan(self) -> Frozen | None:
        return json.loads(self.files[PLAN].content) if PLAN in self.files else None


def gather(settings: StudySettings) -> Materials:
    """Read and check them all."""
    rules = own_sources(settings.bot_models())
    for model in rules:
        carried_model(model, rules)
    named = (name for name in (*settings.pictures, PLAN) if getattr(settings, name))
    return Materials(rules, {name: _read(settings, name) for name in named})


def keep(store: Store, materials: Materials) -> dict[str, Any]:
    """Store the files. Returns what the session's first event says of its materials."""
    hashes = {name: hashlib.sha256(f.content).hexdigest() for name, f in materials.files.items()}
    for name, file in materials.files.items():
        with transaction(store) as database:
            take_turn(database, FILES)
            if not database.scalar(FILES.select(FILES.c.hash == hashes[name])):
                database.execute(FILES.insert(), hash=hashes[name], **file._asdict())
    return {"rules": materials.rules, "files": hashes}


def file_of(store: Store, files: dict[str, str], settings: StudySettings, name: str) -> File:
    """A session of format 1 has only the file's name."""
    return _stored(store, files[name]) if name in files else _read(settings, name)


@lru_cache(maxsize=4)
def _stored(store: Store, its_hash: str) -> File:
    with transaction(store) as database:
        if not (row := database.execute(FILES.select(FILES.c.hash == its_hash)).first()):
            raise InputError("the stored file is missing from the database")
    return File(row.kind, bytes(row.content))


def _read(settings: StudySettings, name: str) -> File:
    given, folder = getattr(settings, name), studies_file().parent
    try:
        if name == PLAN:
            return File("application/json", json.dumps(read_frozen(locate(given, folder))).encode())
        return _picture(folder / given)
    except InputError as error:
        raise InputError(f"setting {name}: {error}") from None


def _picture(path: Path) -> File:
    """It is decoded to its end, since a browser would show a damaged one without a word."""
    from PIL import Image

    try:
        if path.stat().st_size > MAX_PICTURE_BYTES:
            raise InputError(f"the file is over {MAX_PICTURE_BYTES:,} bytes")
        content = path.read_bytes()
        with Image.open(io.BytesIO(content), formats=list(PICTURE_TYPES)) as picture:
            picture.draft(None, (1, 1))  # a JPEG can be checked at an eighth of its size
            if picture.width * picture.height > MAX_PIXELS:
                raise InputError(f"the picture has over {MAX_PIXELS:,} pixels")
            picture.load()
            # Phones' JPEGs with a second picture inside go by another name.
            return File(PICTURE_TYPES.get(picture.format or "", "image/jpeg"), content)
    except OSError, SyntaxError, Image.DecompressionBombError:
        raise InputError(f"{path} is not a whole JPEG, PNG or WebP file") from None
