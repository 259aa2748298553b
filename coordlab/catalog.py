"""Finds games: those that ship, those in `games/` beside the studies file, and installed ones.

A game that cannot be loaded breaks only itself.
"""

import re
import sys
from functools import cache
from importlib import import_module, metadata, util
from pathlib import Path
from types import ModuleType

from coordlab.engine import Event, Game
from models.errors import InputError, blame, did_you_mean
from models.text_files import check_is_own, studies_file

_here = Path(__file__).parent
# oTree's project. A wheel holds it as data, so that it adds nothing to a user's imports.
PROJECT = _here / "project" if (_here / "project").is_dir() else _here.parent
TEMPLATES = ("Instructions.html", "Play.html", "Debrief.html")
RESERVED = ("intake", "debrief", "lobby", "global", "otree", "welcome", "closing")

Home = Path | str  # a folder, or an installed package's name


class Games(dict[str, Game]):
    """Those that work. Asking for any other raises what is wrong with it."""

    def __init__(self) -> None:
        self.broken: dict[str, str] = {}

    def __missing__(self, name: str) -> Game:
        unknown = f"there is no game {name!r} in games/ or installed; {did_you_mean(name, self)}"
        raise InputError(self.broken.get(name, unknown))

    def analyses(self) -> dict[str, ModuleType]:
        return {name: game.load("analysis") for name, game in self.items() if game.analysis}


def find_game(name: str) -> Game:
    return load_games()[name]


def load_games() -> Games:
    own = sorted(path.parent for path in studies_file().parent.glob("games/[!._]*/__init__.py"))
    return _load(tuple(own))


def check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name in RESERVED:
        raise InputError(
            "a game's name is a small letter, then up to 39 more or digits or underscores, "
            f"and none of {', '.join(RESERVED)}"
        )


@cache
def _load(own: tuple[Path, ...]) -> Games:
    games = Games()
    homes = [*_always_there(), *((folder.name, folder) for folder in own)]
    for name, home in homes:
        try:
            if name in games:
                raise InputError("another game has that name; rename this one")
            if home in own:
                check_is_own(Path(home))
            game = _game_in(name, home)
            for other in games.values():
                if shared := min(_claims(game) & _claims(other), default=None):
                    raise InputError(f"the game {other.name} already uses the name {shared}")
            games[name] = game
        except (Exception, SystemExit) as error:  # whatever it raises is its author's to fix
            games.broken[name] = blame(f"games/{name}" if home in own else name, error, home)
    return games


@cache
def _always_there() -> list[tuple[str, Home]]:
    shipped = sorted(path.parent for path in PROJECT.glob("*/Play.html"))
    installed = metadata.entry_points(group="coordlab.games")
    return [*((path.name, path) for path in shipped), *((e.name, e.module) for e in installed)]


def _claims(game: Game) -> set[str]:
    tables = {f"{table.name}.csv" for table in game.tables if table.name.startswith(game.name)}
    return {game.name, game.name_in_url, *game.presets, *tables}


def _game_in(name: str, home: Home) -> Game:
    check_name(name)
    package = _import_folder(home) if isinstance(home, Path) else import_module(home)
    if not isinstance(game := getattr(package, "GAME", None), Game):
        raise InputError("its __init__.py must set GAME = Game(...)")
    if game.name != name:
        raise InputError(f"its settings must be defined directly in a package called {name}")
    if missing := [file for file in TEMPLATES if not (game.folder / file).is_file()]:
        raise InputError(f"it has no {' or '.join(missing)}")
    return game


def _import_folder(folder: Path) -> ModuleType:
    """Under a name of its own, where it hides nothing, unless Python would find it anyway."""
    file, private = folder / "__init__.py", f"coordlab_games.{folder.name}"
    for name in (folder.name, *([private] if private in sys.modules else [])):
        if (found := util.find_spec(name)) and Path(found.origin or "").resolve() == file.resolve():
            return import_module(name)
    _forget(private, folder.name)
    spec = util.spec_from_file_location(private, file)
    assert spec and spec.loader
    sys.modules.setdefault("coordlab_games", ModuleType("coordlab_games"))
    sys.modules[private] = package = util.module_from_spec(spec)
    try:
        spec.loader.exec_module(package)
    except BaseException:
        _forget(private, folder.name)
        raise
    return package


def _forget(package: str, game: str) -> None:
    """What is left of a failed import, or of a game of that name in another folder."""
    for name in [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]:
        del sys.modules[name]
    for kind in [kind for kind in Event.by_kind if kind.startswith(f"{game}.")]:
        del Event.by_kind[kind]
