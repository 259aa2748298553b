"""The files that any visitor may fetch: oTree's, the shared ones, and each game's."""

import os
from functools import cache
from importlib import import_module
from mimetypes import MimeTypes
from pathlib import Path

import otree.settings
import starlette.responses

from coordlab.catalog import PROJECT, load_games
from coordlab.server.otree_internals import patch

NEWER_TYPES = {
    ".js": "text/javascript",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


@cache
def static_files() -> dict[str, Path]:
    """Listed once, so that no path that a visitor made up is ever looked for on a disk."""
    folders = [("", Path(otree.__file__).parent / "static"), ("", PROJECT / "_static")]
    folders += [(game.name_in_url, game.folder / "static") for game in load_games().values()]
    return {
        Path(prefix, file.relative_to(folder)).as_posix(): file
        for prefix, folder in folders
        for file in folder.rglob("[!.]*")
        if file.is_file()
    }


def serve_static_files() -> None:
    """This comes before any other import of oTree, which would look for a package for each app."""

    async def look_up(path: str) -> tuple[str, os.stat_result | None]:
        file = static_files().get(Path(path).as_posix())
        return (str(file), file.stat()) if file and file.is_file() else ("", None)

    apps = patch(otree.settings, "OTREE_APPS", [])
    server = import_module("otree.common2").static_files_app
    patch(otree.settings, "OTREE_APPS", apps)
    patch(server, "lookup_path", look_up)
    patch(server, "assert_file_exists", lambda path: static_files()[path])

    # Python's own table, not the system's: some Windows registries call a script plain text.
    standard = MimeTypes()
    for suffix, kind in NEWER_TYPES.items():
        standard.add_type(kind, suffix)
    patch(starlette.responses, "mimetypes_guess_type", standard.guess_type)
