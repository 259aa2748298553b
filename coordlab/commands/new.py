"""Start a game of your own, as a copy of the public-goods example.

It goes in games/NAME, beside studies.toml. Its studies are NAME and NAME_demo.

example: coordlab new my_game
"""

import shutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import Annotated

from coordlab.catalog import PROJECT, check_name
from coordlab.output import reply
from coordlab.studies import load_studies
from models.errors import InputError
from models.text_files import studies_file


def new(name: Annotated[str, "in small letters, digits and underscores", "NAME"]) -> Path:
    """Returns the game's folder."""
    check_name(name)
    if name in sys.stdlib_module_names:  # pytest would import the wrong one
        raise InputError(f"Python has a module called {name}; choose another name")
    folder = studies_file().parent / "games" / name
    if folder.exists():
        raise InputError(f"{folder} exists; choose another name")
    if taken := min({name, f"{name}_demo"} & load_studies().keys(), default=None):
        raise InputError(f"there is already a study called {taken}; choose another name")
    example = PROJECT / "examples" / "public_goods"
    return shutil.copytree(example, folder, ignore=shutil.ignore_patterns("__pycache__"))


def run(args: Namespace) -> None:
    folder, trying = new(args.name), f"coordlab rehearse {args.name} --players 8"
    reply(args, {"folder": str(folder)}, f"Wrote {folder}. To try it: {trying}")
